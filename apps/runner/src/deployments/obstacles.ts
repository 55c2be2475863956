import { resolve } from "node:path";
import { checkTopology, nodesOfType, type Plan, type Problem } from "@casement/topology";
import { CasementError } from "../errors.ts";
import { connectionUses } from "../store/connections.ts";
import type { ReviewContext } from "./review.ts";

/** What keeps a valid plan from running on this runner: its files, its connections, its other deployments. */
export function findObstacles({ store, others }: ReviewContext, plan: Plan, sinksOff: boolean): Problem[] {
  const problems: Problem[] = [];
  const attempt = (place: { code: string; node: string; field: string }, check: () => void): void => {
    try {
      check();
    } catch (error) {
      if (!(error instanceof CasementError)) throw error;
      problems.push({ severity: "error", ...place, ...splitRemedy(error.message) });
    }
  };

  for (const { node, name, kind } of connectionUses(plan, sinksOff)) {
    attempt({ code: "unusable-connection", node, field: "connection" }, () => {
      if (store.connections.resolve(name).kind === kind) return;
      throw new CasementError(`The connection "${name}" is not of the kind ${kind}. Choose one that is.`);
    });
  }

  for (const { node, path } of filesOf(plan, "source")) {
    attempt({ code: "missing-file", node, field: "path" }, () => store.files.info(path));
  }

  const written = others.flatMap(({ version }) => {
    const other = version && !version.sinksOff && checkTopology(version.topology).plan;
    return other ? filesOf(other, "sink").map(({ path }) => ({ path, by: other.name })) : [];
  });
  const inFull = (path: string): string => resolve(store.files.folder, path);
  for (const { node, path } of sinksOff ? [] : filesOf(plan, "sink")) {
    attempt({ code: "unusable-path", node, field: "path" }, () => {
      store.files.resolve(path);
      const by = written.find((each) => inFull(each.path) === inFull(path))?.by;
      if (by === undefined) return;
      throw new CasementError(`"${path}" is written by the deployment "${by}". Write to another file.`);
    });
  }
  return problems;
}

function filesOf(plan: Plan, type: "source" | "sink"): { node: string; path: string }[] {
  return nodesOfType(plan, type).flatMap(({ id, connector }) =>
    connector.kind === "file" ? [{ node: id, path: connector.path }] : [],
  );
}

/** An error's last sentence is its remedy. */
export function splitRemedy(text: string): { message: string; remedy: string } {
  const end = text.lastIndexOf(". ");
  return end < 0
    ? { message: text, remedy: "" }
    : { message: text.slice(0, end + 1), remedy: text.slice(end + 2) };
}
