import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  assertRefused,
  cli,
  descendants,
  folder,
  isRunning,
  read,
  readJson,
  rows,
  start,
  statuses,
  until,
} from "./support/cli.js";

const fuzz = (out, ...args) => [
  "fuzz",
  "--no-spec-corpus",
  "--timeout-ms=300",
  "--out",
  out,
  ...args,
];
const files = (out, extension) =>
  fs.readdirSync(out).filter((name) => name.startsWith("css-") && name.endsWith(extension));
const cases = (out) => files(out, ".css").map((name) => [name, read(out, name)]);

test("writes findings that replay, and a summary that lists them", async () => {
  const out = path.join(folder(), "new/out");
  const { status, stdout } = await cli(fuzz(out, "--iterations=600", "--minimize"));
  assert.equal(status, 0);
  assert.match(
    stdout,
    /^\[interesting\] css-\w+-\w{10}: .*\.\n {2}postcss=.*\n {2}wrote .*\.css and .*\.json$/m,
  );

  const summary = readJson(out, "campaign-summary.json");
  assert.equal(read(out, "campaign-summary.json"), `${JSON.stringify(summary, null, 2)}\n`);
  assert.equal(summary.counts.iterations, 600);
  assert.ok(summary.counts.newFindings > 10 && summary.counts.duplicateSkipped > 0);
  assert.equal(summary.findings.length, summary.counts.newFindings);
  assert.equal(summary.environment.parsers.length, 4);
  assert.ok(summary.coverage.generatedTags[0].count > summary.coverage.generatedTags.at(-1).count);

  const replayed = new Map((await rows(["replay", "--dir", out])).map((row) => [row.file, row]));
  assert.equal(replayed.size, summary.findings.length);
  for (const { jsonPath, cssPath } of summary.findings) {
    const report = readJson(jsonPath);
    const { original, minimizedSource, minimizedResults } = report.finding;
    assert.deepEqual(Object.keys(report), ["environment", "run", "finding"]);
    assert.equal(read(cssPath), minimizedSource);
    assert.ok(minimizedSource.length <= original.testCase.source.length);
    assert.deepEqual(statuses(minimizedResults), statuses(original.results));
    assert.deepEqual(
      statuses(replayed.get(path.basename(cssPath)).results),
      statuses(minimizedResults),
    );
  }
  const sources = cases(out).map(([, source]) => source);
  assert.equal(new Set(sources).size, sources.length);
});

test("any number of lanes writes the same findings", async () => {
  const [one, three] = [folder(), folder()];
  await rows(fuzz(one, "--seed=5", "--iterations=1500", "--minimize", "--jobs=1"));
  await rows(fuzz(three, "--seed=5", "--iterations=1500", "--minimize", "--jobs=3"));
  assert.ok(cases(one).length > 20);
  assert.deepEqual(cases(three), cases(one));
});

test("killing a lane's processes changes no finding", async () => {
  const [calm, stormy] = [folder(), folder()];
  const args = ["--seed=6", "--iterations=5000", "--jobs=2"];
  await rows(fuzz(calm, ...args));
  const { child, done } = start(fuzz(stormy, ...args));
  await until(() => files(stormy, ".css").length > 0);
  for (let round = 0; round < 8; round++) {
    const victims = descendants(child.pid);
    if (victims.length > 0) process.kill(victims[round % victims.length], "SIGKILL");
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.equal((await done).status, 0);
  assert.ok(readJson(stormy, "campaign-summary.json").performance.recoveries > 0);
  assert.deepEqual(cases(stormy), cases(calm));
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`${signal} leaves no process behind`, async () => {
    const out = folder();
    const { child, done } = start(fuzz(out, "--iterations=100000000", "--jobs=2"));
    await until(() => files(out, ".json").length > 50);
    await assertRefused(fuzz(out), /another campaign is writing to/);
    const processes = descendants(child.pid);
    assert.ok(processes.length >= 4);
    child.kill(signal);
    const { status } = await done;
    await until(() => !processes.some(isRunning));
    if (signal === "SIGKILL") return;
    assert.equal(status, 130);
    const summary = readJson(out, "campaign-summary.json");
    assert.equal(summary.interrupted, true);
    assert.equal(summary.findings.length, files(out, ".json").length);
  });
}

test("a folder that would clash is refused, and stays as it was", async () => {
  for (const name of ["campaign-summary.json", "css-zz-0123456789.css"]) {
    const out = folder({ [name]: "evidence" });
    await assertRefused(fuzz(out), new RegExp(`${name} already exists`));
    assert.deepEqual(fs.readdirSync(out), [name]);
  }
  const out = folder({ "notes.md": "" });
  await rows(fuzz(out, "--iterations=1", "--adapters=postcss"));
  assert.deepEqual(readJson(out, "campaign-summary.json").findings, []);
});
