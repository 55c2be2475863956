import type { z } from "zod";
import { connectionSchema } from "../../connectors/connection-schema.ts";
import {
  deployDocumentSchema,
  promotionSchema,
  rollbackSchema,
} from "../../control/deployments/deploy-document.ts";
import { selectionSchema, sendingSchema } from "../../control/letters/schemas.ts";
import { newTokenSchema } from "../access/token-store.ts";
import { auditQuery } from "../routes/audit.ts";
import { compareSchema } from "../routes/compare.ts";
import { componentQuery, componentSaveQuery } from "../routes/components.ts";
import { deleteQuery } from "../routes/connections.ts";
import { fileQuery } from "../routes/files.ts";
import { lettersQuery } from "../routes/letters.ts";
import { ownershipQuery } from "../routes/query-values.ts";
import { tableQuery, windowsQuery } from "../routes/results.ts";
import { rowsQuery } from "../routes/rows.ts";
import { taskSettings } from "../routes/tasks.ts";
import {
  changesQuery,
  draftSchema,
  exportQuery,
  topologyChanges,
  versionsQuery,
} from "../routes/topologies.ts";
import { rowQuery, windowQuery } from "../routes/traces.ts";
import type { Replies } from "./replies.ts";

/** What a route's registration doesn't tell. The schemas are those that its handler parses with. */
export interface Operation {
  summary: string;
  query?: z.ZodObject;
  /** A schema for JSON, or "bytes" for a body of any type. */
  body?: z.ZodType | "bytes";
  bodyIsOptional?: true;
  /** The media types of the reply, if it is not JSON. */
  gives?: string[];
  reply?: keyof Replies;
}

const deployment = "/deployments/:id";
const topology = "/topologies/:id";

/** By method and path below /api/v1, as the route is registered. */
export const operations: Record<string, Operation> = {
  "GET /openapi.json": { summary: "This description" },

  "GET /topologies": { summary: "List the topologies", reply: "topologies", query: ownershipQuery },
  "POST /topologies": { summary: "Add a topology's file as a new draft", reply: "topology", body: "bytes" },
  [`POST ${topology}/duplicate`]: { summary: "Copy a draft with its uploads", reply: "topology" },
  [`PUT ${topology}/draft`]: { summary: "Save the draft", reply: "topology", body: draftSchema },
  [`GET ${topology}`]: { summary: "Get a topology's name, state and group", reply: "topology" },
  [`PATCH ${topology}`]: {
    summary: "Rename a topology, or set its owner, tags or group",
    reply: "topology",
    body: topologyChanges,
  },
  [`DELETE ${topology}`]: { summary: "Stop a topology, and delete it with its versions and state" },
  [`GET ${topology}/export`]: {
    summary: "Export the draft or a version as a file",
    reply: "document",
    query: exportQuery,
  },
  [`GET ${topology}/project`]: {
    summary: "Export the draft or a version as a Kafka Streams project",
    query: exportQuery,
    gives: ["application/zip"],
  },
  [`GET ${topology}/versions`]: {
    summary: "List the versions, newest first",
    reply: "versions",
    query: versionsQuery,
  },
  [`GET ${topology}/versions/:version`]: { summary: "Get a version with its topology", reply: "version" },
  [`GET ${topology}/versions/:version/changes`]: {
    summary: "Say what changed from a version to the draft, or to another",
    query: changesQuery,
  },

  "GET /components": { summary: "List the library's components" },
  "POST /components": {
    summary: "Save a component's file as its next version",
    query: componentSaveQuery,
    body: "bytes",
  },
  "GET /components/:name": { summary: "List a component's versions, and the topologies that use it" },
  "GET /components/:name/export": {
    summary: "Export a version of a component as a file",
    query: componentQuery,
  },
  "DELETE /components/:name": { summary: "Delete a component from the library" },

  "GET /deployments": {
    summary: "Get the status of every deployment",
    reply: "statuses",
    query: ownershipQuery,
  },
  "POST /deployments": {
    summary: "Deploy a topology, or review that",
    reply: "deploy",
    body: deployDocumentSchema,
  },
  [`GET ${deployment}`]: { summary: "Get a deployment's status", reply: "status" },
  [`POST ${deployment}/pause`]: { summary: "Hold the sources", reply: "status" },
  [`POST ${deployment}/resume`]: { summary: "Go on after a pause, a stop or a failure", reply: "status" },
  [`POST ${deployment}/stop`]: { summary: "Stop after a last checkpoint", reply: "status" },
  [`POST ${deployment}/rollback`]: {
    summary: "Go back to a version",
    reply: "deploy",
    body: rollbackSchema,
    bodyIsOptional: true,
  },
  [`POST ${deployment}/compare`]: {
    summary: "Compare a topology's results with the deployed",
    reply: "comparison",
    body: compareSchema,
  },
  [`GET ${deployment}/shadow`]: { summary: "Get the shadow's status and comparison" },
  [`POST ${deployment}/shadow/promote`]: {
    summary: "Deploy the shadow",
    reply: "deploy",
    body: promotionSchema,
    bodyIsOptional: true,
  },
  [`DELETE ${deployment}/shadow`]: { summary: "Discard the shadow", reply: "status" },
  [`DELETE ${deployment}/rebuild`]: { summary: "Cancel the rebuild", reply: "status" },

  [`GET ${deployment}/letters`]: {
    summary: "Get the dead letters by cause, and the requests for them",
    reply: "letters",
  },
  [`GET ${deployment}/letters/records`]: {
    summary: "Get a page of dead letters",
    reply: "lettersPage",
    query: lettersQuery,
  },
  [`POST ${deployment}/letters/trial`]: {
    summary: "Say what a sending would do",
    reply: "trial",
    body: sendingSchema,
  },
  [`POST ${deployment}/letters/send`]: {
    summary: "Send dead letters again, once",
    reply: "request",
    body: sendingSchema,
  },
  [`POST ${deployment}/letters/discard`]: {
    summary: "Discard dead letters",
    reply: "request",
    body: selectionSchema,
  },

  [`GET ${deployment}/windows/:node`]: { summary: "Get a window node's windows", query: windowsQuery },
  [`GET ${deployment}/windows/:node/records`]: {
    summary: "Trace a window to its records",
    reply: "records",
    query: windowQuery,
  },
  [`GET ${deployment}/rows/:node`]: {
    summary: "Get a table's present rows",
    reply: "rows",
    query: rowsQuery,
  },
  [`GET ${deployment}/rows/:node/records`]: {
    summary: "Trace a row to its records",
    reply: "records",
    query: rowQuery,
  },
  [`GET ${deployment}/tables/:node`]: {
    summary: "Download what a table sink holds",
    query: tableQuery,
    gives: ["application/jsonl", "text/csv"],
  },
  [`GET ${deployment}/sources/:node`]: { summary: "Get an HTTP source's path and token", reply: "source" },
  [`POST ${deployment}/sources/:node`]: {
    summary: "Post records, with the source's own token",
    reply: "accepted",
    body: "bytes",
  },
  [`DELETE ${deployment}/source-tokens`]: { summary: "Give all HTTP sources new tokens" },
  [`GET ${deployment}/logs/:node`]: { summary: "Get what a script has logged, newest first", reply: "logs" },
  [`PATCH ${deployment}/tasks/:node`]: {
    summary: "Change a running HTTP sink's limits",
    reply: "taskSettings",
    body: taskSettings,
  },
  [`POST ${deployment}/tasks/:node/:task/skip`]: {
    summary: "Skip a stuck task of an HTTP sink",
    reply: "skip",
  },

  "GET /connections": { summary: "List the connections, without their secrets", reply: "connections" },
  "GET /connections/:name": { summary: "Get a connection, without its secrets", reply: "connection" },
  "PUT /connections/:name": {
    summary: "Add or replace a connection",
    reply: "connection",
    body: connectionSchema,
  },
  "POST /connections/:name/test": {
    summary: "Try the saved connection, or the one in the body",
    reply: "connectionTest",
    body: connectionSchema,
    bodyIsOptional: true,
  },
  "DELETE /connections/:name": { summary: "Delete a connection", query: deleteQuery },

  "GET /tokens": { summary: "List the tokens, without their secrets", reply: "tokens" },
  "POST /tokens": { summary: "Add a token, which only this reply shows", body: newTokenSchema },
  "DELETE /tokens/:name": { summary: "Withdraw a token by its name or id, and end its sessions" },
  "GET /people": { summary: "List the people who are signed in with OIDC", reply: "people" },
  "DELETE /people/:name/sessions": { summary: "Sign a person out, by their name or subject" },
  "GET /audit": { summary: "Get a page of the audit log, newest first", reply: "audit", query: auditQuery },

  "GET /files": { summary: "List the files", reply: "files", query: fileQuery },
  "DELETE /files/*": { summary: "Delete a file that no deployment uses", query: fileQuery },
  "GET /files/*": { summary: "Download a file", query: fileQuery, gives: ["application/octet-stream"] },
  "PUT /files/*": {
    summary: "Store a shared file, or a topology's upload",
    reply: "file",
    query: fileQuery,
    body: "bytes",
  },
  "PUT /uploads/:batch/*": {
    summary: "Hold a file for a deploy that names the batch",
    reply: "file",
    body: "bytes",
  },
};
