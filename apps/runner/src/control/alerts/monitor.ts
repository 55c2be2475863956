import { join } from "node:path";
import type { Notice } from "@casement/topology";
import { readDocument, writeDocument } from "../../platform/documents.ts";
import { messageOf } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import type { Alert } from "../deployments/status/alert.ts";
import type { DeploymentHealth } from "../deployments/status/health.ts";
import { Outbox } from "./outbox.ts";
import { defaultThresholds, type Thresholds } from "./thresholds.ts";
import { Watch } from "./watch.ts";
import { Webhook, type WebhookSettings } from "./webhook.ts";

export interface AlertSettings {
  thresholds?: Thresholds;
  webhook?: WebhookSettings | null;
}

interface Watched {
  readonly id: string;
  alerts: Alert[];
  health(): DeploymentHealth | null;
}

interface Firing {
  deployment: string;
  alert: Alert;
  /** What went into the outbox. Null while there has been no webhook. */
  notice: Notice | null;
}

/** One document, so that a crash can't part an alert from its notice. */
interface Saved {
  firing: Firing[];
  unsent: Notice[];
}

const CHECK_EVERY_MS = 500;
/** Alertmanager asks its clients to send what is firing every 30 s to 3 min, as it forgets all in a restart. */
const REPEAT_EVERY_MS = 60_000;

/** Watches all deployments, keeps what is firing in the data folder, and tells the webhook of each change. */
export class Monitor {
  readonly #path: string;
  readonly #log: Log;
  readonly #thresholds: Thresholds;
  readonly #webhook: Webhook | null;
  readonly #outbox: Outbox;
  #repeatAtMs: number;
  #firing: Firing[];
  #watches: Map<string, Watch> | null = null;
  #saved: "yes" | "no" | "failed" = "yes";
  #sending: Promise<void> | null = null;
  #timer: NodeJS.Timeout | null = null;

  constructor(dataFolder: string, log: Log, { thresholds = defaultThresholds, webhook }: AlertSettings = {}) {
    this.#path = join(dataFolder, "alerts.json");
    this.#log = log;
    this.#thresholds = thresholds;
    this.#webhook = webhook ? new Webhook(webhook) : null;
    this.#repeatAtMs = webhook?.format === "alertmanager" ? 0 : Infinity;
    const { firing = [], unsent = [] } = this.#load() ?? {};
    this.#firing = firing;
    this.#outbox = new Outbox(unsent, log);
  }

  get unsent(): number {
    return this.#outbox.notices.length;
  }

  /** By source, how long the oldest unread record has waited. */
  lagMsOf(id: string): ReadonlyMap<string, number> {
    return this.#watches?.get(id)?.lagMs ?? new Map();
  }

  /** The deployments must have been revived, or they would seem stopped. */
  start(deployments: () => Watched[]): void {
    const check = () => {
      try {
        this.#check(deployments(), Date.now());
      } catch (error) {
        this.#log.error({ err: error }, "could not check the deployments for alerts");
      }
      if (this.#saved !== "yes") this.#save();
      this.#sending ??= this.#send().finally(() => {
        this.#sending = null;
      });
    };
    this.#timer = setInterval(check, CHECK_EVERY_MS).unref();
    check();
  }

  /** Call it before the deployments end. It waits for a post under way, which would otherwise be sent again. */
  async close(): Promise<void> {
    clearInterval(this.#timer ?? undefined);
    this.#timer = null;
    await this.#sending;
    await this.#webhook?.close();
  }

  #check(deployments: Watched[], nowMs: number): void {
    const watches = new Map<string, Watch>();
    for (const deployment of deployments) {
      const health = deployment.health();
      if (health === null) continue;
      const { id } = deployment;
      const before = this.#firing.filter((each) => each.deployment === id).map(({ alert }) => alert);
      const watch =
        this.#watches?.get(id) ?? new Watch(this.#thresholds, nowMs, this.#watches ? null : before);
      watches.set(id, watch);
      deployment.alerts = watch.observe(health, nowMs);
      const why = health.state === "stopped" ? "It was stopped." : "It has recovered.";
      this.#resolve((each) => each.deployment === id && !deployment.alerts.includes(each.alert), why, nowMs);
      for (const alert of deployment.alerts) this.#fire(id, alert, health);
    }
    this.#resolve(({ deployment }) => !watches.has(deployment), "It is no longer on this runner.", nowMs);
    this.#watches = watches;
    if (nowMs < this.#repeatAtMs) return;
    this.#repeatAtMs = nowMs + REPEAT_EVERY_MS;
    for (const { notice } of this.#firing) if (notice) this.#outbox.repeat(notice);
  }

  #fire(id: string, alert: Alert, { name, version }: DeploymentHealth): void {
    let firing = this.#firing.find((each) => each.alert === alert);
    if (firing === undefined) {
      firing = { deployment: id, alert, notice: null };
      this.#firing.push(firing);
      this.#log.warn({ deployment: id, alert: alert.name, message: alert.message }, "alert firing");
      this.#saved = "no";
    }
    if (firing.notice !== null || this.#webhook === null) return;
    firing.notice = {
      status: "firing",
      // By its id, so that it is the same incident after a rename.
      source: `casement/${id}`,
      name: alert.name,
      key: null,
      severity: alert.severity,
      summary: `${name}: ${alert.message}`,
      sinceMs: alert.since,
      atMs: alert.since,
      details: { deployment: id, name, version },
    };
    this.#outbox.add(firing.notice);
    this.#saved = "no";
  }

  #resolve(hasEnded: (firing: Firing) => boolean, why: string, atMs: number): void {
    for (const { deployment, alert, notice } of this.#firing.filter(hasEnded)) {
      this.#log.info({ deployment, alert: alert.name }, "alert resolved");
      if (notice)
        this.#outbox.add({ ...notice, status: "resolved", atMs, details: { ...notice.details, why } });
      this.#saved = "no";
    }
    this.#firing = this.#firing.filter((firing) => !hasEnded(firing));
  }

  async #send(): Promise<void> {
    try {
      while (this.#timer && this.#webhook && (await this.#outbox.sendNext(this.#webhook, Date.now)))
        this.#save();
    } catch (error) {
      this.#log.error({ error: messageOf(error) }, "could not post to the alert webhook");
    }
  }

  /** A damaged file must not keep the deployments from running. What still holds fires again. */
  #load(): Saved | null {
    try {
      return readDocument<Saved>(this.#path);
    } catch (error) {
      this.#log.error({ error: messageOf(error) }, "forgot which alerts were firing");
      return null;
    }
  }

  /** A full disk is a reason to call for help, so notices are sent even if they can't be saved. */
  #save(): void {
    try {
      writeDocument(this.#path, { firing: this.#firing, unsent: this.#outbox.notices } satisfies Saved);
      this.#saved = "yes";
    } catch (error) {
      if (this.#saved !== "failed") this.#log.error({ error: messageOf(error) }, "could not save the alerts");
      this.#saved = "failed";
    }
  }
}
