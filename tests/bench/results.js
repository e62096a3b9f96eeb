// A run of the benchmarks as data: `{version, date, machine, tools, rows}`. Tables of it, and what
// changed between two.
import { execFileSync } from "node:child_process";
import os from "node:os";
import { findChromium } from "../../scripts/lib/chromium.js";
import { readJson, rows } from "../node/support/cli.js";

const VERSION = 1;
// Ratios move by about a tenth from run to run, and a process's start by some milliseconds.
const SLOWDOWN = 1.25;
const NOISE_MS = 30;

export async function newResults() {
  const summary = await rows(["fuzz", "--no-spec-corpus", "--no-files", "--iterations=1"]);
  const { node, parsers, cssFuzzerGitHead } = summary.at(-1).environment;
  const chromium = findChromium();
  return {
    version: VERSION,
    date: new Date().toISOString(),
    commit: cssFuzzerGitHead,
    machine: {
      processor: os.cpus()[0].model,
      cores: os.availableParallelism(),
      memory: `${Math.round(os.totalmem() / 2 ** 30)} GiB`,
      kernel: os.release(),
    },
    tools: {
      node,
      ...Object.fromEntries(parsers.map(({ packageName, version }) => [packageName, version])),
      ...Object.fromEntries(
        ["xss", "sanitize-html", "dompurify", "jsdom"].map((name) => [
          name,
          readJson(import.meta.dirname, "../../node_modules", name, "package.json").version,
        ]),
      ),
      chromium:
        chromium && /[\d.]+/.exec(execFileSync(chromium, ["--version"], { stdio: "pipe" }))[0],
    },
    rows: [],
  };
}

export function readResults(file) {
  const results = readJson(file);
  if (results?.version !== VERSION || !Array.isArray(results.rows))
    throw new Error(`${file} holds no results of \`npm run bench\``);
  return results;
}

const duration = (ms) => (ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(1)} s`);
const tableRow = (cells) => `| ${cells.join(" | ")} |`;
const COLUMNS = ["Command", "Input", "CLI", "Addon", "Baseline", "CLI ÷ baseline", "Growth", "MB"];

export const TABLE_HEAD = `${tableRow(COLUMNS)}\n${tableRow(COLUMNS.map(() => "---"))}`;

/** `previous` is the row above, which has a tenth of the input if this one `isTenfold`. */
export function lineOf(row, previous) {
  const growth = (key) => (row[key] / previous[key]).toFixed(1);
  return tableRow([
    row.command === previous?.command ? "" : `\`${row.command}\``,
    row.input,
    duration(row.cliMs),
    row.addonMs ? duration(row.addonMs) : "",
    `${row.baseline}: ${duration(row.baselineMs)}`,
    (row.cliMs / row.baselineMs).toFixed(2),
    row.isTenfold ? `${growth("cliMs")} (${growth("baselineMs")})` : "",
    row.peakBytes ? (row.peakBytes / 1e6).toFixed(0) : "",
  ]);
}

/** Each time counts as a multiple of its own run's baseline, so a busier machine flags nothing. */
export function compareResults(earlier, later) {
  const differences = ["machine", "tools"].flatMap((group) =>
    Object.keys({ ...earlier[group], ...later[group] })
      .map((key) => [key, earlier[group][key] ?? "absent", later[group][key] ?? "absent"])
      .filter(([, then, now]) => then !== now)
      .map(([key, then, now]) => `${group}: ${key} was ${then}, and is ${now}`),
  );
  const nameOf = ({ command, input }) => `${command} (${input})`;
  const before = new Map(earlier.rows.map((row) => [nameOf(row), row]));
  const shared = later.rows.filter((row) => before.has(nameOf(row)));
  const slowdowns = shared.flatMap((row) =>
    Object.entries({ cliMs: "the CLI", addonMs: "the addon" }).flatMap(([key, through]) => {
      const old = before.get(nameOf(row));
      const expected = (old[key] / old.baselineMs) * row.baselineMs;
      if (!row[key] || row[key] <= expected * SLOWDOWN + NOISE_MS) return [];
      return `${nameOf(row)} through ${through}: ${(row[key] / expected).toFixed(2)} times as long`;
    }),
  );
  return { differences, slowdowns, compared: shared.length };
}

/** Prints the comparison, and returns the exit code. */
export function printComparison(earlier, later) {
  const { differences, slowdowns, compared } = compareResults(earlier, later);
  const list = (title, items) => items.length > 0 && console.log([title, ...items].join("\n- "));
  list("\nThe runs differ in more than css-fuzzer, so their ratios may too:", differences);
  list("\nSlower, each beside its own baseline:", slowdowns);
  console.log(
    `\nRows compared: ${compared} of ${later.rows.length}. Slowdowns: ${slowdowns.length}.`,
  );
  if (compared === 0) return 2;
  return slowdowns.length > 0 ? 1 : 0;
}
