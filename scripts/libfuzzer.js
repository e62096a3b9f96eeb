// Fuzzes our own parsers with libFuzzer, under ASan and UBSan. See docs/development.md.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { build, cmakeFolder } from "./lib/build.js";
import { root, run, stop } from "./lib/shell.js";
import { condaEnvironment, provideBuildTools } from "./lib/toolchain.js";

const folder = path.join(root, "build/libfuzzer");
const MAX_INPUT_BYTES = 4096;

/**
 * The files in one of our folders whose names match.
 * @param {string} where
 * @param {RegExp} pattern
 */
function texts(where, pattern) {
  return fs
    .readdirSync(path.join(root, where))
    .filter((name) => pattern.test(name))
    .map((name) => fs.readFileSync(path.join(root, where, name), "utf8"));
}

/**
 * The string literals of the engine's tests, with their escapes roughly resolved.
 * @param {RegExp} pattern
 */
function literals(pattern) {
  return texts("tests/engine", pattern)
    .flatMap((text) => [...text.matchAll(/R"(\w*)\((.*?)\)\1"|"((?:[^"\\\n]|\\.)*)"/gs)])
    .map(([, , raw, quoted]) => raw ?? quoted.replace(/\\n/g, "\n").replace(/\\(["\\])/g, "$1"));
}

/**
 * @param {string[]} whole
 * @param {RegExp} separator
 */
const cut = (whole, separator) => whole.flatMap((text) => text.split(separator));
const curatedSeeds = () => cut(texts("data/seeds", /\.seeds$/), /(?=\/\* seed:)/);

/**
 * Each target of tests/libfuzzer, and the inputs that it starts from.
 * @type {Record<string, () => string[]>}
 */
const TARGETS = {
  css: () => {
    const inputs = [...literals(/^(css|referee|meaning_tree)_test/), ...curatedSeeds()];
    // The target compares the two sides of a form feed.
    return [...inputs, ...literals(/^meaning_tree/).map((text) => `${text}\f${text}`)];
  },
  grammar: () => [
    ...cut(texts("data/grammar", /\.grammar$/), /\n(?=\S)/),
    ...literals(/^grammar_test/),
  ],
  markdown: () => {
    const row = "| OXC-001 | [A](cases/high/oxc-001-a.css) | ✅ | ❌ | rejects: `no` |";
    const head = "| ID | Case | postcss | oxc-css-parser | Parser notes |\n|-|-|-|-|-|";
    const results =
      "| Parser | Result |\n|-|-|\n| postcss | accepts |\n| oxc-css-parser | rejects: n...o |";
    return [
      `## High Priority\n${head}\n${row}\n`,
      `## Minimal Reproduction\n~~~css\na{}\n~~~\n## Parser Results\n${results}\n## Triage Note\nA`,
      ...cut(texts("docs", /^cases\.md$/), /\n\n/),
      ...literals(/^archive_test/),
    ];
  },
  seeds: () => [
    ...curatedSeeds(),
    ...cut(texts("data/markup", /\.txt$/), /\n/),
    ...literals(/^markup_seeds_test/),
  ],
  dictionary: () => [...cut(texts("data/markup", /\.dict$/), /\n\n/), ...literals(/^markup_test/)],
};

function readArguments() {
  const names = [];
  let seconds = 600;
  for (const argument of process.argv.slice(2)) {
    if (/^--seconds=[1-9]\d{0,6}$/.test(argument)) {
      seconds = Number(argument.split("=")[1]);
    } else if (Object.hasOwn(TARGETS, argument)) {
      names.push(argument);
    } else {
      stop(`${argument} is neither --seconds=N nor one of: ${Object.keys(TARGETS).join(", ")}`);
    }
  }
  return { names: names.length > 0 ? names : Object.keys(TARGETS), seconds };
}

/** @param {string[]} names */
function buildTargets(names) {
  provideBuildTools();
  const borrowed = [
    `${cmakeFolder}/rust/release/libcss_fuzzer_rust.a`,
    `${root}/build/grammar.json`,
  ];
  if (!borrowed.every((file) => fs.existsSync(file))) build(["rust", "grammar"]);
  const llvm = condaEnvironment("libfuzzer");
  process.env.ASAN_SYMBOLIZER_PATH = `${llvm}/bin/llvm-symbolizer`;
  const settings = [
    `-DCMAKE_CXX_COMPILER=${llvm}/bin/clang++`,
    `-DCMAKE_PREFIX_PATH=${condaEnvironment("libraries")}`,
    `-DCMAKE_BUILD_RPATH=${llvm}/lib`,
  ];
  run("cmake", ["-S", "tests/libfuzzer", "-B", folder, "-G", "Ninja", ...settings], {
    stdio: ["ignore", "ignore", 2],
  });
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(os.availableParallelism());
  run("cmake", ["--build", folder, "--parallel", jobs, "--target", ...names], {
    stdio: ["ignore", 2, 2],
  });
}

/** The CPU seconds of this process's children that have ended. */
function childrenCpuSeconds() {
  const fields = fs.readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)?.split(" ") ?? [];
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/**
 * Runs one target and prints a line about it. Returns whether it came through clean.
 * @param {string} name
 * @param {number} seconds
 */
function fuzz(name, seconds) {
  const [corpus, crashes] = ["corpus", "crashes"].map((kind) => path.join(folder, kind, name));
  for (const each of [corpus, crashes]) fs.mkdirSync(each, { recursive: true });
  // Named as libFuzzer names its own.
  for (const input of TARGETS[name]())
    fs.writeFileSync(path.join(corpus, createHash("sha1").update(input).digest("hex")), input);

  const logFile = path.join(folder, `${name}.log`);
  const log = fs.openSync(logFile, "w");
  const options = [
    `-max_total_time=${seconds}`,
    `-max_len=${MAX_INPUT_BYTES}`,
    "-timeout=10",
    "-rss_limit_mb=2048",
    "-print_final_stats=1",
    `-artifact_prefix=${crashes}/`,
  ];
  const [wallBefore, cpuBefore] = [performance.now(), childrenCpuSeconds()];
  const { status } = spawnSync(path.join(folder, name), [...options, corpus], {
    stdio: ["ignore", log, log],
    env: { UBSAN_OPTIONS: "print_stacktrace=1", ...process.env },
  });
  const wall = (performance.now() - wallBefore) / 1000;
  const cpu = childrenCpuSeconds() - cpuBefore;
  fs.closeSync(log);

  const output = fs.readFileSync(logFile, "utf8");
  /** @param {RegExp} pattern */
  const last = (pattern) => [...output.matchAll(pattern)].at(-1)?.[1] ?? "?";
  console.log(
    `${name}: ${status === 0 ? "clean" : "FAILED"}, ${last(/executed_units: (\d+)/g)} runs, ` +
      `${last(/ cov: (\d+)/g)} edges, ${wall.toFixed(0)} s wall, ${cpu.toFixed(0)} s CPU`,
  );
  if (status === 0) return true;
  const telling =
    /^(Broken property|SUMMARY|terminate called| {2}what\(\))|Assertion|Test unit written/;
  for (const line of output.split("\n")) if (telling.test(line)) console.log(`  ${line}`);
  console.log(`  The whole report is in ${logFile}`);
  return false;
}

const { names, seconds } = readArguments();
buildTargets(names);
for (const name of names) if (!fuzz(name, seconds)) process.exitCode = 1;
