import { z } from "zod";
import { listPeople, signOutPerson } from "../access/people.ts";
import { newTokenSchema } from "../access/token-store.ts";
import { auditQuery } from "../routes/audit.ts";
import { adminProcedure, editorProcedure, router } from "./trpc.ts";

export const accessRouter = router({
  overview: adminProcedure.query(({ ctx: { access, request } }) => ({
    tokens: access.tokens.list(),
    inUse: access.tokenIdOf(request),
    fileProblem: access.tokens.fileProblem,
    people: listPeople(access),
  })),

  addToken: adminProcedure
    .input(newTokenSchema)
    .mutation(({ ctx, input }) => ctx.access.tokens.add(input, ctx.actor)),

  withdrawToken: adminProcedure
    .input(z.object({ id: z.string() }))
    .mutation(({ ctx: { access, request, actor }, input }) =>
      access.tokens.withdraw(input.id, access.tokenIdOf(request), actor),
    ),

  signOutPerson: adminProcedure
    .input(z.object({ subject: z.string() }))
    .mutation(({ ctx, input }) => signOutPerson(ctx, input.subject, ctx.actor)),

  audit: editorProcedure.input(auditQuery).query(({ ctx, input }) => ctx.audit.read(input)),
});
