import type { OperatorFactory } from "../../operator-interface/operator.ts";
import { loadQuickJS, type StartQuickJS } from "./quickjs.ts";
import { ScriptOperator } from "./script.ts";

export { sandboxFilesForJvm } from "./jvm/files.ts";

let quickJS: Promise<StartQuickJS> | undefined;

/**
 * An engine's `scriptHost`. It is an entry point of its own, so that only a plan with a script loads QuickJS. Without
 * `shortCuts`, every value crosses into the sandbox the long way, which tests compare with.
 */
export async function loadScriptHost({ shortCuts = true } = {}): Promise<OperatorFactory<"script">> {
  quickJS ??= loadQuickJS();
  const startQuickJS = await quickJS;
  return (node, context) => new ScriptOperator(node, context, startQuickJS, shortCuts);
}
