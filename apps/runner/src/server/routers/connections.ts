import { z } from "zod";
import { connectionSchema } from "../../connectors/connection-schema.ts";
import { redactor, testConnection } from "../../connectors/connections.ts";
import { findPostgresConnection } from "../../connectors/postgres/connection.ts";
import { resourcesOf } from "../../control/store/resources.ts";
import { messageOf } from "../../platform/errors.ts";
import { Refusal } from "../../platform/refusal.ts";
import { findConnectionUsers } from "../routes/connection-users.ts";
import { deleteConnection, saveConnection } from "../routes/connections.ts";
import { editorProcedure, router, viewerProcedure } from "./trpc.ts";

const byName = z.object({ name: z.string() });

export const connectionsRouter = router({
  list: viewerProcedure.query(({ ctx }) => ctx.store.connections.list()),

  /**
   * Fails with CONFLICT if the name is taken, or the connection has been saved since its `revision`.
   * A running deployment takes the change when it is next started.
   */
  save: editorProcedure
    .input(connectionSchema)
    .mutation(({ ctx, input }) => saveConnection(ctx, input, ctx.actor)),

  users: viewerProcedure.input(byName).query(({ ctx, input }) => findConnectionUsers(ctx, input.name)),

  delete: editorProcedure
    .input(byName.extend({ revision: z.string(), despite: z.array(z.string()).default([]) }))
    .mutation(({ ctx, input }) => deleteConnection(ctx, input, ctx.actor)),

  /** Tries a connection, saved or not. */
  test: editorProcedure
    .input(connectionSchema)
    .mutation(({ ctx, input }) => testConnection(ctx.store.connections.resolveUnsaved(input))),

  topics: viewerProcedure
    .input(byName)
    .query(async ({ ctx, input }): Promise<{ name: string; partitions: number }[]> => {
      const connection = ctx.store.connections.resolve(input.name);
      if (connection.kind !== "kafka") {
        throw new Refusal(
          "BAD_REQUEST",
          `The connection "${input.name}" is not to Kafka. Choose one that is.`,
        );
      }
      const { listTopics } = await import("../../connectors/kafka/queries.ts");
      return listTopics(connection).catch((error: unknown) => {
        throw new Refusal("SERVICE_UNAVAILABLE", redactor([connection])(messageOf(error)));
      });
    }),

  tables: viewerProcedure.input(byName).query(async ({ ctx, input }) => {
    const { listTablesOf } = await import("../../connectors/postgres/queries.ts");
    return listTablesOf(findPostgresConnection(resourcesOf(ctx.store), input.name)).catch(unavailable);
  }),

  /** Null if there is no such table. */
  columns: viewerProcedure
    .input(byName.extend({ table: z.string().max(1000) }))
    .query(async ({ ctx, input }) => {
      const { listColumnsOf } = await import("../../connectors/postgres/queries.ts");
      return listColumnsOf(findPostgresConnection(resourcesOf(ctx.store), input.name), input.table).catch(
        unavailable,
      );
    }),
});

function unavailable(error: unknown): never {
  throw new Refusal("SERVICE_UNAVAILABLE", messageOf(error));
}
