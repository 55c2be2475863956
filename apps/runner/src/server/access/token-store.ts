import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import type { Actor, AuditLog } from "../../control/store/audit-log.ts";
import { readDocument, writeDocument } from "../../platform/documents.ts";
import { Refusal } from "../../platform/refusal.ts";
import { type Role, roles } from "./roles.ts";
import { digestOf, type Token } from "./tokens.ts";

export interface TokenView {
  id: string;
  name: string;
  role: Role;
  /** Null for one from the runner's file or variable. */
  added: { at: number; by: string } | null;
}

interface Kept extends Omit<TokenView, "id"> {
  digest: string;
}

interface Stored {
  added: Kept[];
  /** Digests of tokens that the runner's file or variable may still hold. */
  withdrawn: string[];
}

export const newTokenSchema = z.strictObject({
  // With no @, it can't pass for a person's address in the audit log.
  name: z
    .string()
    .trim()
    .regex(/^\w[\w.-]{0,63}$/, "Give up to 64 letters, digits, dots, dashes and underscores"),
  role: z.enum(roles),
});

const MOST_ADDED = 1000;
const fileActor: Actor = { by: "--tokens", via: "serve" };

/** The tokens that hold now: those that the runner is given, and those that were added to it. */
export class TokenStore {
  readonly path: string;
  /** Why the tokens file was not taken when it last changed. */
  fileProblem: string | null = null;
  onChange: () => void = () => {};
  readonly #audit: AuditLog;
  #given: Kept[];
  #stored: Stored;
  #byId = new Map<string, TokenView & Kept>();

  constructor(dataFolder: string, given: Token[], audit: AuditLog) {
    this.path = join(dataFolder, "tokens.json");
    this.#audit = audit;
    this.#given = given.map(withoutSecret);
    this.#stored = readDocument<Stored>(this.path) ?? { added: [], withdrawn: [] };
    this.#refresh();
  }

  list(): TokenView[] {
    return [...this.#byId.values()].map(({ digest: _, ...view }) => view);
  }

  get(id: string): TokenView | undefined {
    return this.#byId.get(id);
  }

  /** Only digests are compared, so the time that it takes says nothing of a token. */
  find(secret: string): TokenView | undefined {
    const digest = digestOf(secret);
    const token = this.#byId.get(idOf(digest));
    return token?.digest === digest ? token : undefined;
  }

  /** This is the only time that the token itself is known. */
  add({ name, role }: z.output<typeof newTokenSchema>, actor: Actor): TokenView & { token: string } {
    if (this.list().some((other) => other.name.toLowerCase() === name.toLowerCase()))
      throw new Refusal("CONFLICT", `There is already a token named "${name}". Choose another name.`);
    if (this.#stored.added.length >= MOST_ADDED)
      throw new Refusal("CONFLICT", `A runner keeps at most ${MOST_ADDED} tokens. Withdraw one first.`);
    const token = `casement_${randomBytes(20).toString("hex")}`;
    const view = { name, role, added: { at: Date.now(), by: actor.by } };
    const digest = digestOf(token);
    this.#store({ ...this.#stored, added: [...this.#stored.added, { ...view, digest }] });
    this.#audit.record(actor, { action: "token.add", target: name, detail: `Role ${role}` });
    return { id: idOf(digest), ...view, token };
  }

  /** `inUse` is the id of the token that asks. As that one stays, the last admin can't lock everyone out. */
  withdraw(idOrName: string, inUse: string | undefined, actor: Actor): TokenView {
    const named = [...this.#byId.values()].filter(({ id, name }) => id === idOrName || name === idOrName);
    if (named[0] === undefined) throw new Refusal("NOT_FOUND", "No token has this id or name.");
    if (named.length > 1) {
      const ids = named.map(({ id }) => id).join(", ");
      throw new Refusal("CONFLICT", `Several tokens are named "${idOrName}". Give one's id: ${ids}.`);
    }
    const { digest, ...token } = named[0];
    if (token.id === inUse) {
      throw new Refusal(
        "CONFLICT",
        "You are using this token. Add another admin's token, and withdraw it with that.",
      );
    }
    const { added, withdrawn } = this.#stored;
    this.#store({
      added: added.filter((each) => each.digest !== digest),
      withdrawn: this.#given.some((each) => each.digest === digest) ? [...withdrawn, digest] : withdrawn,
    });
    this.#audit.record(actor, { action: "token.withdraw", target: token.name, detail: `Role ${token.role}` });
    return token;
  }

  /** For when the tokens file has changed. */
  replaceGiven(given: Token[]): void {
    const before = this.list();
    this.#given = given.map(withoutSecret);
    this.#refresh();
    const after = this.list();
    for (const [action, tokens, others] of [
      ["token.withdraw", before, after],
      ["token.add", after, before],
    ] as const) {
      for (const { id, name, role } of tokens) {
        if (others.some((other) => other.id === id && other.name === name && other.role === role)) continue;
        this.#audit.record(fileActor, { action, target: name, detail: `Role ${role}` });
      }
    }
  }

  #store(stored: Stored): void {
    writeDocument(this.path, stored);
    this.#stored = stored;
    this.#refresh();
  }

  #refresh(): void {
    const { added, withdrawn } = this.#stored;
    const tokens = [...this.#given, ...added]
      .filter(({ digest }) => !withdrawn.includes(digest))
      .map((token) => ({ id: idOf(token.digest), ...token }));
    this.#byId = new Map(tokens.map((token) => [token.id, token]));
    this.onChange();
  }
}

function withoutSecret({ name, role, secret }: Token): Kept {
  return { name, role, added: null, digest: digestOf(secret) };
}

function idOf(digest: string): string {
  return Buffer.from(digest, "base64url").toString("hex", 0, 6);
}
