// One command through the API. Usage: node call-addon.js PACKAGE COMMAND OPTIONS_JSON
import { createRequire } from "node:module";

const [home, command, options] = process.argv.slice(2);
const api = createRequire(import.meta.url)(`${home}/js/index.cjs`);
const run = api[command.replaceAll(/-(.)/g, (_, letter) => letter.toUpperCase())](
  JSON.parse(options),
);
if (Symbol.asyncIterator in run) for await (const _ of run);
await run;
