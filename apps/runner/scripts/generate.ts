// Writes the schemas of the API's replies from their types. It asks the type checker, as ts-json-schema-generator reads
// only syntax, and fails on the types that zod infers.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

type Schema = Record<string, unknown>;

const root = join(import.meta.dirname, "..");
const folder = join(root, "src/server/openapi");
const path = join(folder, "replies.ts");

const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
const program = ts.createProgram([path], ts.parseJsonConfigFileContent(config, ts.sys, root).options);
const checker = program.getTypeChecker();

const names = new Map<ts.Type, string>();
const schemas: Record<string, Schema> = {};

/** A type with a name is described once, which also ends a recursion. */
function schemaOf(type: ts.Type): Schema {
  const own = type.aliasSymbol?.name ?? (type.isClassOrInterface() ? type.symbol.name : undefined);
  if (own === "Json") return {};
  if (own === "Decimal") return { type: "number" };
  if (own === undefined || type.aliasTypeArguments) return describe(type);
  let name = names.get(type);
  if (name === undefined) {
    name = own;
    for (let number = 2; name in schemas; number++) name = own + number;
    names.set(type, name);
    schemas[name] = {};
    schemas[name] = describe(type);
  }
  return { $ref: `#/components/schemas/${name}` };
}

function describe(type: ts.Type): Schema {
  const is = (flags: ts.TypeFlags): boolean => (type.flags & flags) !== 0;
  if (is(ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return {};
  if (is(ts.TypeFlags.Null)) return { type: "null" };
  if (is(ts.TypeFlags.Boolean)) return { type: "boolean" };
  if (is(ts.TypeFlags.BooleanLiteral)) return { const: type === checker.getTrueType() };
  if (type.isUnion()) return describeUnion(type.types);
  if (type.isStringLiteral() || type.isNumberLiteral()) return { const: type.value };
  if (is(ts.TypeFlags.StringLike)) return { type: "string" };
  if (is(ts.TypeFlags.NumberLike | ts.TypeFlags.BigIntLike)) return { type: "number" };
  if (checker.isArrayLikeType(type))
    return { type: "array", items: schemaOf(type.getNumberIndexType() ?? checker.getUnknownType()) };
  if (is(ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return describeObject(type);
  throw new Error(`The type ${checker.typeToString(type)} has no JSON Schema.`);
}

function describeUnion(types: ts.Type[]): Schema {
  const all = types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined)).map(schemaOf);
  const values = all.filter((each) => "const" in each).map((each) => each.const);
  const isBoolean = values.length === 2 && values.every((value) => typeof value === "boolean");
  const options = [
    ...(values.length === 0 ? [] : [isBoolean ? { type: "boolean" } : { enum: values.sort() }]),
    ...all.filter((each) => !("const" in each)),
  ];
  return options.length === 1 ? { ...options[0] } : { anyOf: options };
}

function describeObject(type: ts.Type): Schema {
  const fields = type
    .getProperties()
    .filter((field) => !(checker.getTypeOfSymbol(field).flags & ts.TypeFlags.Undefined));
  const properties = fields.map((field) => {
    const description = ts.displayPartsToString(field.getDocumentationComment(checker));
    return [field.name, { ...schemaOf(checker.getTypeOfSymbol(field)), ...(description && { description }) }];
  });
  const required = fields.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name);
  const values = type.getStringIndexType();
  return {
    type: "object",
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
    ...(values && { additionalProperties: schemaOf(values) }),
  };
}

const declaration = program.getSourceFile(path)?.statements.find(ts.isInterfaceDeclaration);
if (declaration === undefined) throw new Error(`${path} has no interface.`);
const { properties: replies } = describeObject(checker.getTypeAtLocation(declaration));
writeFileSync(join(folder, "replies.generated.json"), `${JSON.stringify({ replies, schemas }, null, 2)}\n`);
