// Checks the grammar from outside: of the generated cases that are meant to be valid, and whose
// features Chromium supports, how many does Chromium keep whole? docs/referee.md has the method.
//
//   node tests/bench/chromium-agreement.js [CASES] [PROGRAM]

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

const [count = "20000", program = path.join(import.meta.dirname, "../../build/css-fuzzer")] =
  process.argv.slice(2);
const run = (file, args) =>
  execFileSync(file, args, { encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });

/** The cases from `seed` that are meant to be valid. */
function generate(seed, cases) {
  const args = ["generate", "--no-spec-corpus", "--json", `--seed=${seed}`, `--count=${cases}`];
  return run(program, args)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ tags }) => !tags.includes("error-recovery"))
    .map(({ source }) => source);
}

/** Runs `page(input)` in Chromium, on a local file, and returns its result. */
function inChromium(scriptFile, input) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "chromium-agreement-"));
  try {
    const page = path.join(folder, "page.html");
    const call = `document.body.textContent = encodeURIComponent(JSON.stringify(measure(input)));`;
    fs.writeFileSync(path.join(folder, "input.js"), `const input = ${JSON.stringify(input)};`);
    fs.writeFileSync(
      page,
      `<!doctype html><meta charset="utf-8"><body><script src="input.js"></script>
      <script src="${pathToFileURL(scriptFile)}"></script><script>${call}</script>`,
    );
    const dom = run("chromium", [
      ..."--headless --dump-dom --disable-gpu --disable-quic --no-first-run".split(" "),
      ..."--disable-background-networking --disable-component-update --disable-sync".split(" "),
      `--user-data-dir=${path.join(folder, "profile")}`,
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
      pathToFileURL(page).href,
    ]);
    return JSON.parse(decodeURIComponent(dom.split("<body>")[1].split("</body>")[0]));
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

const { total, whole, supported, agreed, dropped } = inChromium(
  path.join(import.meta.dirname, "chromium-agreement-page.js"),
  { survey: generate(2, 5 * count), cases: generate(1, count) },
);
const percent = (part, all) => `${part} of ${all} (${((100 * part) / all).toFixed(2)}%)`;
for (const item of dropped) console.log(`dropped: ${item}`);
console.log(`Kept whole, of all cases: ${percent(whole, total)}`);
console.log(`With only supported features: ${percent(supported, total)}`);
console.log(`Kept whole, of those: ${percent(agreed, supported)}`);
