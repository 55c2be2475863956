import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer, isIPv6 } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fieldLabel } from "../connectors/api/field-labels.ts";
import { connectionSchema } from "../connectors/connection-schema.ts";
import type { Connection } from "../connectors/connections.ts";
import { type AlertSettings, Monitor } from "../control/alerts/monitor.ts";
import { Deployments } from "../control/deployments/deployments.ts";
import { type Engines, engines } from "../control/deployments/engines.ts";
import { AuditLog } from "../control/store/audit-log.ts";
import { openStore } from "../control/store/store.ts";
import { CasementError, codeOf, InputError, messageOf } from "../platform/errors.ts";
import { runnerLimits } from "../platform/limits.ts";
import { rerunLimits, Workers } from "../platform/workers.ts";
import { type AccessOptions, checkAccessOptions, openAccess } from "./access/open-access.ts";
import { followTokenFile } from "./access/token-file.ts";
import { createApp } from "./app.ts";
import { saveConnection } from "./routes/connections.ts";
import type { Runner } from "./runner.ts";
import { describeIssues } from "./schema-messages.ts";

export interface ServeOptions extends AccessOptions {
  port: number;
  data: string;
  uploadBytes?: number;
  /** They are saved, in place of any of the same name and kind. */
  connections?: Connection[];
  /** The folder that Casement is installed in. By default it is found from the bundle's place in it. */
  home?: string;
  engines?: Engines;
  alerts?: AlertSettings;
}

export interface Server {
  url: string;
  dataFolder: string;
  /** Each deployment takes a last checkpoint, and comes back when the folder is next served. */
  close(): Promise<void>;
}

export async function serve(options: ServeOptions): Promise<Server> {
  const { host, port, tokensFile, log } = options;
  checkAccessOptions(options);
  const home = options.home ?? fileURLToPath(new URL("../../..", import.meta.url));
  // A folder that exists is opened first, since its lock can name the runner that has the port.
  if (!existsSync(options.data)) await checkAddress(options);
  const store = await openStore(options.data, (error) =>
    log.error({ error: messageOf(error) }, "skipped a topology"),
  );
  try {
    const audit = new AuditLog(store.path, log);
    const access = openAccess(store.path, options, audit);
    for (const connection of options.connections ?? []) saveGiven({ store, audit }, connection);
    const earthquakes = join(home, "data", "earthquakes.jsonl");
    if (existsSync(earthquakes)) store.files.provide("examples/earthquakes.jsonl", earthquakes);
    const workerEntry = join(home, "apps", "runner", "dist", "worker.js");
    const [workers, reruns] = [new Workers(workerEntry), new Workers(workerEntry, rerunLimits)];
    const deployments = new Deployments({ store, log, audit, workers, engines: options.engines ?? engines });
    const monitor = new Monitor(store.path, log, options.alerts);
    const app = await createApp(
      {
        store,
        deployments,
        monitor,
        log,
        workers,
        reruns,
        access,
        audit,
      },
      {
        ...options,
        webFolder: join(home, "apps", "web", "dist"),
        uploadBytes: options.uploadBytes ?? runnerLimits.uploadBytes,
      },
    );
    await app.listen({ host, port }).catch((error: unknown) => {
      throw explainListening(error, options);
    });
    const stopFollowing = tokensFile === undefined ? null : followTokenFile(tokensFile, access.tokens, log);
    deployments.reviveAll();
    monitor.start(() => deployments.all());
    return {
      url: `http://${isIPv6(host) ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`,
      dataFolder: store.path,
      async close() {
        stopFollowing?.();
        await Promise.all([monitor.close(), deployments.close()]);
        for (const socket of app.websocketServer.clients) socket.terminate();
        await reruns.close();
        await app.close();
        await workers.close();
        await store.close();
      },
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}

function saveGiven(runner: Pick<Runner, "store" | "audit">, connection: Connection): void {
  const { name, kind } = connection;
  const { error } = connectionSchema.safeParse(connection);
  if (error)
    throw new InputError(
      `The connection "${name}" can't be saved. ${describeIssues(error.issues, fieldLabel)}`,
    );
  const saved = runner.store.connections.list().find((each) => each.name === name);
  if (saved && saved.kind !== kind) {
    throw new InputError(`There is already a ${saved.kind} connection named "${name}". Choose another name.`);
  }
  saveConnection(runner, { ...connection, revision: saved?.revision }, { by: "--connection", via: "serve" });
}

/** Listens for a moment, so that a runner that can't start leaves no new data folder behind. */
async function checkAddress(options: ServeOptions): Promise<void> {
  const probe = createServer((socket) => socket.destroy());
  await once(probe.listen({ host: options.host, port: options.port }), "listening").catch(
    (error: unknown) => {
      throw explainListening(error, options);
    },
  );
  await once(probe.close(), "close");
}

function explainListening(error: unknown, { host, port }: ServeOptions): CasementError {
  switch (codeOf(error)) {
    case "EADDRINUSE":
      return new CasementError(
        `Port ${port} on ${host} is taken. Stop what is using it, or give another --port (0 picks a free one).`,
      );
    case "EACCES":
      return new CasementError(`This user may not listen on port ${port}. Give a --port above 1023.`);
    default:
      return new InputError(`Can't listen on ${host}: ${messageOf(error)}. Give another --host.`);
  }
}
