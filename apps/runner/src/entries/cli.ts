import { runProgram } from "../commands/program.ts";

const status = await runProgram(process.argv.slice(2));
if (status !== 0) process.exitCode = status;
