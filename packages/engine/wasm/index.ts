// The WebAssembly module, in AssemblyScript. `npm run generate -w packages/engine` compiles it.
export { forgetTexts, isFullOfTexts, lookUpTexts } from "./dictionary";
export { writeRows } from "./rows";
export { scan } from "./scanner";
