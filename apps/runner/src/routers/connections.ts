import { checkTopology } from "@casement/topology";
import { z } from "zod";
import { messageOf } from "../errors.ts";
import { connectionSchema } from "../store/connection-schema.ts";
import { connectionUses } from "../store/connections.ts";
import { redactor } from "../store/redact.ts";
import { Refusal } from "../store/refusal.ts";
import { editorProcedure, router, viewerProcedure } from "./trpc.ts";

const kafkaQueries = () => import("../connectors/kafka/queries.ts");

const byName = z.object({ name: z.string() });

export const connectionsRouter = router({
  list: viewerProcedure.query(({ ctx }) => ctx.store.connections.list()),

  /** Adds or replaces by name. A running deployment takes the change when it is next started. */
  save: editorProcedure.input(connectionSchema).mutation(({ ctx, input }) => {
    ctx.log.info({ connection: input.name, by: ctx.user.name }, "saving a connection");
    return ctx.store.connections.save(input);
  }),

  delete: editorProcedure.input(byName).mutation(({ ctx, input }) => {
    for (const { version } of ctx.deployments.active()) {
      const plan = version && checkTopology(version.topology).plan;
      if (plan && connectionUses(plan).some(({ name }) => name === input.name)) {
        throw new Refusal("CONFLICT", `The deployment "${plan.name}" uses this connection. Stop it first.`);
      }
    }
    ctx.store.connections.delete(input.name);
  }),

  /** Tries a connection, saved or not. */
  test: editorProcedure
    .input(connectionSchema)
    .mutation(async ({ ctx, input }): Promise<{ ok: boolean; message: string }> => {
      const connection = ctx.store.connections.resolveUnsaved(input);
      if (connection.kind === "http") {
        // A request might set off whatever the endpoint does with its tasks.
        return { ok: true, message: `Its secrets are all set. Nothing was sent to ${connection.origin}.` };
      }
      const { ok, message } = await (await kafkaQueries()).testConnection(connection);
      return { ok, message: redactor([connection])(message) };
    }),

  topics: viewerProcedure
    .input(byName)
    .query(async ({ ctx, input }): Promise<{ name: string; partitions: number }[]> => {
      const connection = ctx.store.connections.resolveKafka(input.name);
      const { listTopics } = await kafkaQueries();
      return listTopics(connection).catch((error: unknown) => {
        throw new Refusal("SERVICE_UNAVAILABLE", redactor([connection])(messageOf(error)));
      });
    }),
});
