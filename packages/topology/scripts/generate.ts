import { writeFileSync } from "node:fs";
import { generatedFiles } from "./generated-files.ts";

for await (const [file, text] of generatedFiles()) writeFileSync(file, text);
