import { type AnyNode, type FunctionDeclaration, parse } from "acorn";
import { ancestor } from "acorn-walk";

/** With these, a function can reach its record without naming it. */
const waysAround = new Set(["arguments", "eval"]);

/**
 * The text of the script's `function process`, if that reads no more of its record than the key and the timestamp. The
 * value needn't be built for a function with this text. In doubt it is null, as that costs only speed.
 */
export function processIgnoringValue(code: string): string | null {
  try {
    const process = parse(code, { ecmaVersion: "latest" }).body.findLast(
      (statement): statement is FunctionDeclaration =>
        statement.type === "FunctionDeclaration" && statement.id.name === "process",
    );
    return process && ignoresValue(process) ? code.slice(process.start, process.end) : null;
  } catch (error) {
    // Validation says that the code can't be read, or is nested too deep.
    if (error instanceof SyntaxError || error instanceof RangeError) return null;
    throw error;
  }
}

function ignoresValue(process: FunctionDeclaration): boolean {
  const [record] = process.params;
  const name = record?.type === "Identifier" ? record.name : null;
  let ignores =
    record?.type === "ObjectPattern"
      ? record.properties.every((part) => part.type === "Property" && isKeyOrTime(part.key, part.computed))
      : name !== null;
  ancestor(process, {
    Identifier(used, _, ancestors) {
      if (waysAround.has(used.name) || (used.name === name && !onlyReadsKeyOrTime(ancestors as AnyNode[])))
        ignores = false;
    },
  });
  return ignores;
}

/** The last of the ancestors is the record. A call of its member would get it as `this`, and so could a getter behind a deleted one. */
function onlyReadsKeyOrTime(ancestors: AnyNode[]): boolean {
  const [user, member] = ancestors.slice(-3);
  if (member?.type !== "MemberExpression" || !isKeyOrTime(member.property, member.computed)) return false;
  if (user?.type === "CallExpression") return user.callee !== member;
  if (user?.type === "UnaryExpression") return user.operator !== "delete";
  return user?.type !== "TaggedTemplateExpression" && user?.type !== "ChainExpression";
}

function isKeyOrTime(name: AnyNode, isComputed: boolean): boolean {
  return !isComputed && name.type === "Identifier" && (name.name === "key" || name.name === "timestamp");
}
