// `node tests/bench/soak.js --minutes=30 [--jobs=1] [--no-browser]`: a real hunt, in which one of
// the lanes' processes is killed every few seconds. Exits with 1 if that has done any harm.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { cli, descendants, folder, parseLines, readJson, start } from "../node/support/cli.js";
import { Census, browserOf, lanesOf, procFile, signal } from "../node/support/processes.js";
import { median } from "./measure.js";

const PARTS = 6;
const FAILURES = { crash: "crashed", hang: "timed_out" };

const { values } = parseArgs({
  options: {
    minutes: { type: "string", default: "30" },
    jobs: { type: "string", default: "1" },
    seed: { type: "string", default: "1" },
    out: { type: "string" },
    "no-browser": { type: "boolean" },
  },
});
const seconds = Math.round(Number(values.minutes) * 60);
const out = path.resolve(values.out ?? folder());
const shared = [`--jobs=${values.jobs}`, ...(values["no-browser"] ? ["--no-browser"] : [])];

/** A lane forbids core dumps, which hides its PSS from an ordinary user. Its RSS is then taken. */
function mebibytesOf(pids) {
  const sizeOf = (pid) =>
    /^Pss:\s+(\d+)/m.exec(procFile(pid, "smaps_rollup")) ??
    /^VmRSS:\s+(\d+)/m.exec(procFile(pid, "status"));
  return pids.reduce((sum, pid) => sum + Number(sizeOf(pid)?.[1] ?? 0), 0) / 1024;
}

const savedCauses = () =>
  fs.existsSync(path.join(out, "causes.json")) ? readJson(out, "causes.json") : [];

const casesSoFar = () =>
  fs.existsSync(path.join(out, "hunt-state.json")) ? readJson(out, "hunt-state.json").cases : 0;

async function huntUnderFire() {
  const args = ["hunt", "--json", `--time=${seconds}s`, `--seed=${values.seed}`, `--out=${out}`];
  const { child, done } = start([...args, ...shared], { env: process.env });
  const seen = { samples: [], ids: new Set(), census: new Census(), kills: 0 };
  const began = Date.now();
  for (let nextKill = began + 2000; child.exitCode === null && child.signalCode === null;) {
    const lanes = lanesOf(child.pid);
    seen.census.survivors();
    seen.census.add(descendants(child.pid));
    for (const { id } of savedCauses()) seen.ids.add(id);
    if (lanes.length > 0) {
      seen.samples.push({
        part: Math.floor((PARTS * (Date.now() - began)) / (seconds * 1000)),
        cases: casesSoFar(),
        supervisor: mebibytesOf([child.pid]),
        lanes: mebibytesOf(lanes),
        browser: mebibytesOf(browserOf(child.pid)),
      });
    }
    if (Date.now() >= nextKill) {
      const victims = lanesOf(child.pid);
      const victim = victims[Math.floor(Math.random() * victims.length)];
      if (victim && signal(victim, "SIGKILL")) seen.kills++;
      nextKill = Date.now() + 2000 + Math.random() * 3000;
    }
    await sleep(Math.min(1000, Math.max(0, nextKill - Date.now())));
  }
  return { ...seen, ...(await done) };
}

const casesUpTo = (part, samples) => samples.findLast((each) => each.part <= part)?.cases ?? 0;

function printMemory(samples) {
  console.log("Memory in MiB: the median, and the peak.\n");
  console.log(
    "| Sixth | Supervisor | Lanes | Browser | Cases so far |\n| --- | --- | --- | --- | --- |",
  );
  for (let part = 0; part < PARTS; part++) {
    const cells = ["supervisor", "lanes", "browser"].map((who) => {
      const sizes = samples.filter((each) => each.part === part).map((each) => each[who]);
      return sizes.length > 0
        ? `${median(sizes).toFixed(0)} (${Math.max(...sizes).toFixed(0)})`
        : "";
    });
    console.log(`| ${part + 1} | ${cells.join(" | ")} | ${casesUpTo(part, samples)} |`);
  }
}

async function reproduces({ kind, tool, findings }) {
  const file = path.join(out, `${findings[0]}.css`);
  const { stdout } = await cli(["replay", "--json", `--file=${file}`, ...shared], {
    env: process.env,
  });
  const { results = [], objections = [] } = parseLines(stdout)[0] ?? {};
  return (
    results.some((each) => each.parser === tool && each.status === FAILURES[kind]) ||
    objections.some((each) => each.tool === tool && each.kind === kind)
  );
}

const { samples, ids, census, kills, status, stdout, stderr } = await huntUnderFire();
const problems = census.survivors().map((pid) => `left behind: ${procFile(pid, "cmdline")}`);
if (status !== 0 && status !== 1) problems.push(`the hunt ended with ${status}: ${stderr}`);

for (let part = 0; part < PARTS; part++) {
  if (casesUpTo(part, samples) === casesUpTo(part - 1, samples))
    problems.push(`no progress in sixth ${part + 1}`);
}

const rows = parseLines(stdout);
const announced = rows.filter((row) => row.type === "cause").map((row) => row.id);
const causes = savedCauses();
// A cause that turns out to be another one lives on as its alias.
const kept = new Set(causes.flatMap((cause) => [cause.id, ...cause.aliases]));
for (const id of new Set([...announced, ...ids])) if (!kept.has(id)) problems.push(`lost: ${id}`);

const failures = causes.filter((cause) => cause.kind in FAILURES);
for (const cause of failures) {
  if (!(await reproduces(cause))) problems.push(`does not reproduce: ${cause.id} ${cause.title}`);
}

printMemory(samples);
console.log(
  `\n${kills} kills, ${rows.at(-1)?.counts?.iterations} cases, ${announced.length} causes ` +
    `announced, ${causes.length} at the end, ${failures.length} crashes and hangs replayed.`,
);
console.log(problems.length > 0 ? problems.join("\n") : "No harm done.");
process.exitCode = problems.length > 0 ? 1 : 0;
