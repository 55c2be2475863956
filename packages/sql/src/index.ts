export type { SqlType } from "./model/types.ts";
