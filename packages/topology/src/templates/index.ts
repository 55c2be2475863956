import { actionTemplates } from "./actions.ts";
import type { Template } from "./template.ts";
import { topicTemplates } from "./topics.ts";
import { windowTemplates } from "./windows.ts";

export type { Template };

/** In the order in which the first screen offers them. */
export const templates: Template[] = [...windowTemplates, ...actionTemplates, ...topicTemplates];
