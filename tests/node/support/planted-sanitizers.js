import assert from "node:assert/strict";
import path from "node:path";
import { withChromium } from "./chromium.js";
import { cli, folder, readJson } from "./cli.js";

/** Runs `fuzz-sanitizer` on one adapter, and returns its causes and its summary. */
export async function fuzzSanitizer(adapter, args, { hasBrowser = true, cwd } = {}) {
  const out = path.join(folder(), "out");
  const { status, stdout, stderr } = await cli(
    ["fuzz-sanitizer", `--adapter=tested=${adapter}`, "--adapters=tested", `--out=${out}`, ...args]
      .concat(hasBrowser ? [] : ["--no-browser"]),
    { cwd, env: hasBrowser ? withChromium : {} },
  );
  assert.ok(status === 0 || status === 1, stderr + stdout);
  return { status, causes: readJson(out, "causes.json"), summary: readJson(out, "summary.json") };
}

export const moduleOf = (name) => path.join(import.meta.dirname, "sanitizers", `${name}.js`);

/**
 * For each module in sanitizers/ with a bug, what a cause must be to be that bug: its title, and
 * its reduced markup, which may have at most so many bytes.
 */
export const plantedBugs = {
  "high-code-points": { title: /keeps a relative URL/, source: /[a-z][\xa1-\u{10ffff}&].*:/iu, bytes: 50 },
  "character-references": { title: /keeps a (script URL|URL with a refused)/, source: /[a-z]&#?\w+;/i, bytes: 60 },
  "late-normalising": { title: /lets .* through/, source: /[＜﹤＂]/, bytes: 40 },
  "fast-path": { title: /keeps a (script URL|URL with a refused)/, source: /=["']?(&|[^!-~])/, bytes: 50 },
  mutation: { title: /lets an event handler through/, source: /<(svg|math|noscript)/i, bytes: 120 },
  "deep-template": { title: /out of a template/, source: /^(<\w+>){500,}.*<template>/s, bytes: 3200, needsBrowser: true },
};

/** The cause that shows the planted bug, if so many generated cases find one. */
export async function findPlantedBug(name, cases, seed) {
  const { title, source, needsBrowser = false } = plantedBugs[name];
  const { causes } = await fuzzSanitizer(moduleOf(name), [`--iterations=${cases}`, `--seed=${seed}`], { hasBrowser: needsBrowser });
  return { causes, cause: causes.find((each) => title.test(each.title) && source.test(each.source)) };
}
