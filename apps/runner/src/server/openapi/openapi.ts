import type { FastifyInstance, RouteOptions } from "fastify";
import { z } from "zod";
import { overridesSchema } from "../../control/deployments/overrides.ts";
import { type Operation, operations } from "./operations.ts";
import generated from "./replies.generated.json" with { type: "json" };

const BASE = "/api/v1";

const PATH_PARAMETERS: Record<string, string> = {
  id: "A topology's id or name.",
  node: "A node's id.",
  path: "A file's path, which may hold slashes.",
};

const refusalSchema = z.looseObject({ error: z.string().describe("The cause and its remedy.") });

/** Serves a description of the routes under /api/v1. It sees only those that are added after this call. */
export function describeRoutes(app: FastifyInstance): void {
  const routes: RouteOptions[] = [];
  app.addHook("onRoute", (route) => {
    if (route.url.startsWith(`${BASE}/`) && route.method !== "HEAD") routes.push({ ...route });
  });
  let document: object | undefined;
  app.get(`${BASE}/openapi.json`, () => {
    document ??= documentOf(routes);
    return document;
  });
}

function documentOf(routes: RouteOptions[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const { url, method, config } of routes.toSorted((a, b) =>
    a.url < b.url ? -1 : Number(a.url > b.url),
  )) {
    const route = url.slice(BASE.length);
    const path = route.replace(/:(\w+)/g, "{$1}").replace("*", "{path}");
    for (const verb of [method].flat()) {
      const operation = operationOf(path, config?.access ?? "viewer", operations[`${verb} ${route}`]);
      paths[path] = { ...paths[path], [verb.toLowerCase()]: operation };
    }
  }
  const refusal = {
    description: "A refusal",
    content: { "application/json": { schema: schemaOf(refusalSchema) } },
  };
  return {
    openapi: "3.1.0",
    info: {
      title: "Casement",
      version: "1",
      description: "Replies may gain fields. The manual is docs/api.md.",
    },
    servers: [{ url: BASE }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: { refusal },
      schemas: generated.schemas,
    },
  };
}

function operationOf(path: string, access: string, operation: Partial<Operation> = {}): object {
  const { summary, query, body, bodyIsOptional, reply, gives = ["application/json"] } = operation;
  const inPath = [...path.matchAll(/{(\w+)}/g)].map(([, name = ""]) => ({
    name,
    in: "path",
    required: true,
    description: PATH_PARAMETERS[name],
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  return {
    summary,
    description: access === "open" ? undefined : `It needs the role ${access}.`,
    tags: [path.split(/[/.]/)[1]],
    parameters: [...inPath, ...inQuery],
    requestBody: body && {
      required: !bodyIsOptional,
      content: body === "bytes" ? { "*/*": {} } : { "application/json": { schema: schemaOf(body) } },
    },
    responses: {
      "2XX": {
        description: "Done",
        content: Object.fromEntries(
          gives.map((type) => [type, { schema: reply && generated.replies[reply] }]),
        ),
      },
      default: { $ref: "#/components/responses/refusal" },
    },
  };
}

function schemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === overridesSchema) jsonSchema.type = "object";
      // Zod's pattern for a format only says it again, at length.
      if (jsonSchema.format === "date-time") delete jsonSchema.pattern;
    },
  });
  return described;
}
