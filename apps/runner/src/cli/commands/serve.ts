import { readFileSync } from "node:fs";
import { InvalidArgumentError, Option } from "commander";
import type { WebhookFormat } from "../../control/alerts/webhook.ts";
import { DEFAULT_DATA_FOLDER } from "../../control/store/default-folder.ts";
import { InputError, messageOf } from "../../platform/errors.ts";
import { type ProviderFlags, takeProviderSettings } from "../../server/access/provider-settings.ts";
import { parseTokens, type Token, tokensIn } from "../../server/access/tokens.ts";
import { DEFAULT_HOST, DEFAULT_PORT } from "../../server/default-address.ts";
import type { AddCommand } from "./add-command.ts";
import { repeated, wholeNumber } from "./flag-values.ts";
import { connectionOption } from "./run.ts";

interface ServeFlags extends ProviderFlags {
  port: number;
  host: string;
  data: string;
  tokens?: string;
  publicUrl?: URL;
  maxUpload?: number;
  /** Each as NAME=URL. */
  connection?: string[];
  alertFormat?: WebhookFormat;
  /** Each as NAME=VALUE. */
  alertThreshold?: string[];
  logLevel: string;
}

export const addServeCommand: AddCommand = (program) => {
  program
    .command("serve")
    .description("serve the app, and run what is deployed from it")
    .option("--port <number>", "the port; 0 picks a free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .option(
      "--host <address>",
      "the address to listen on; any but loopback needs tokens or OIDC",
      DEFAULT_HOST,
    )
    .option("--data <folder>", "where topologies, files and checkpoints are kept", DEFAULT_DATA_FOLDER)
    .option("--tokens <file>", "a file of name:role:token lines, in place of CASEMENT_TOKENS")
    .option("--oidc-issuer <url>", "the OpenID Connect provider that people sign in with")
    .option("--oidc-client-id <id>", "the runner's client there; its secret is CASEMENT_OIDC_CLIENT_SECRET")
    .option("--oidc-role <role=value>", "the role that a value of the claim gives; may be repeated", repeated)
    .option("--oidc-claim <name>", "the claim that roles come from (default: groups)")
    .option("--oidc-scope <scopes>", 'the scopes to ask for beside openid (default: "profile email")')
    .option("--public-url <url>", "the address that a reverse proxy gives the runner", publicUrl)
    .option("--max-upload <MB>", "the largest upload (default: 10240)", wholeNumber(1, 2 ** 30))
    .addOption(connectionOption())
    .addOption(
      new Option("--alert-format <format>", "what the webhook at CASEMENT_ALERT_URL takes").choices([
        "slack",
        "teams",
        "pagerduty",
        "alertmanager",
        "json",
      ] satisfies WebhookFormat[]),
    )
    .option(
      "--alert-threshold <name=value>",
      "when an alert fires, such as lag=10m or dropped=1%; may be repeated",
      repeated,
    )
    .addOption(
      new Option("--log-level <level>", "what to log on standard error")
        .choices(["error", "warn", "info", "silent"])
        .default("info"),
    )
    .action(serveUntilSignalled);
};

async function serveUntilSignalled(flags: ServeFlags): Promise<void> {
  const { serve } = await import("../../server/serve.ts");
  const { readConnectionFlags } = await import("../run/connections.ts");
  const { parseThresholds } = await import("../../control/alerts/thresholds.ts");
  const { takeWebhookSettings } = await import("../../control/alerts/webhook.ts");
  const { checkOutOfReach } = await import("../../control/store/secret-references.ts");
  checkOutOfReach(flags.tokens, "the tokens");
  const log = (await import("../../platform/log.ts")).createLog(flags.logLevel);
  const server = await serve({
    ...flags,
    log,
    alerts: {
      thresholds: parseThresholds(flags.alertThreshold ?? []),
      webhook: takeWebhookSettings(process.env, flags.alertFormat),
    },
    connections: [...(await readConnectionFlags(flags.connection ?? [])).values()],
    tokens: readTokens(flags.tokens),
    tokensFile: flags.tokens,
    oidc: takeProviderSettings(flags, process.env),
    publicUrl: flags.publicUrl ?? null,
    uploadBytes: flags.maxUpload === undefined ? undefined : flags.maxUpload * 1024 * 1024,
  });
  // The listeners stay, since npm passes on a Ctrl+C that the terminal has already delivered.
  const signalled = new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, resolve);
  });
  console.log(`Casement is running at ${server.url}\nIts data is in ${server.dataFolder}`);
  log.info({ signal: await signalled }, "stopping");
  await server.close();
  log.info("stopped");
}

function readTokens(file: string | undefined): Token[] {
  const { CASEMENT_TOKENS } = process.env;
  if (file === undefined) return CASEMENT_TOKENS ? parseTokens(CASEMENT_TOKENS, "CASEMENT_TOKENS") : [];
  let text: string;
  try {
    text = readFileSync(file, "utf8");
  } catch (error) {
    throw new InputError(`Can't read the file given as --tokens: ${messageOf(error)}`);
  }
  return tokensIn(text, file);
}

function publicUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new InvalidArgumentError("Give an address with no path, such as https://casement.example.com.");
}
