export type OperatorFactory<Type extends string> = (node: { type: Type }) => unknown;
