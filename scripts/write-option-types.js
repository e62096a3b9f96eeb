// Writes types/options.d.cts from the engine's own table of options.
import fs from "node:fs";
import engine from "../js/native.cjs";

/** @type {Record<string, string>} */
const TYPES = {
  switch: "boolean",
  count: "number",
  seed: "number | bigint | string",
  path: "string | URL",
  text: "string",
  list: "string | readonly string[]",
  named: "AdapterList",
};

/** @type {Record<string, { name: string, kind: string, help: string }[]>} */
const commands = JSON.parse(engine.native.describeCommands());
const members = Object.entries(commands).flatMap(([command, options]) => [
  `  "${command}": {`,
  ...options.flatMap(({ name, kind, help }) => [
    `    /** ${help} */`,
    `    ${name}?: ${TYPES[kind]};`,
  ]),
  "  };",
]);
fs.writeFileSync(
  process.argv[2],
  `// Written by scripts/write-option-types.js.

/** \`{ name: "./module.mjs" }\`, or "name=./module.mjs" once or in a list. */
export type AdapterList = Record<string, string> | string | readonly string[];

export interface CommandOptions {
${members.join("\n")}
}
`,
);
