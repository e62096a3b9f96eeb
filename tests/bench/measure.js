// Times whole processes from outside, start-up and writing included.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { folder, program, read, root } from "../node/support/cli.js";

// The Node that the program embeds, so that both sides of a ratio run on one V8.
const condaNode = path.join(root, ".toolchain/program/bin/node");
export const node = fs.existsSync(condaNode) ? condaNode : process.execPath;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const sum = (values) => values.reduce((total, value) => total + value, 0);

function peakBytesOf(pid) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(read(`/proc/${pid}/status`))[1]) * 1024;
  } catch {
    return 0; // It has just ended.
  }
}

const PAUSE_EVERY_MS = 20_000;

/** Now and then, stops a process for as long as `work` takes. Returns that time in all. */
async function interrupt(child, exit, work) {
  let pausedMs = 0;
  while (!(await Promise.race([exit, setTimeout(PAUSE_EVERY_MS, null, { ref: false })]))) {
    const start = performance.now();
    child.kill("SIGSTOP");
    await work().finally(() => child.kill("SIGCONT"));
    pausedMs += performance.now() - start;
  }
  return pausedMs;
}

/** Wall time, less any pauses, and the peak memory of the process itself, without its children. */
export async function time(file, args, cwd = root, inPauses = undefined) {
  const start = performance.now();
  const child = spawn(file, args.map(String), { cwd, stdio: ["ignore", "ignore", "pipe"] });
  let peakBytes = 0;
  const sampler = setInterval(() => (peakBytes = Math.max(peakBytes, peakBytesOf(child.pid))), 25);
  const errors = text(child.stderr);
  const exit = once(child, "exit");
  const pausedMs = inPauses ? await interrupt(child, exit, inPauses) : 0;
  const [status] = await exit;
  const ms = performance.now() - start - pausedMs;
  clearInterval(sampler);
  // 1 only says that something was found.
  if (status !== 0 && status !== 1) throw new Error(`${args.join(" ")} failed: ${await errors}`);
  return { ms, peakBytes };
}

/** The milliseconds of a script of this folder. It must succeed. */
export async function timeScript(name, ...args) {
  return (await time(node, [path.join(import.meta.dirname, "script.js"), name, ...args])).ms;
}

const OPERANDS = {
  check: ["paths"],
  compare: ["before", "after"],
  merge: ["dirs"],
  promote: ["finding"],
  report: ["dir"],
};

/** The command line that says what these options of the API say. */
export function argumentsOf(command, options) {
  const words = Object.entries(options).flatMap(([key, value]) => {
    if (OPERANDS[command]?.includes(key)) return value;
    const name = `--${key.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? name : `${name}=${value}`;
  });
  return [command, ...words];
}

/** Each run has a new working folder, so relative paths in the options are its own. */
async function inNewFolder(prepare, work) {
  const cwd = folder();
  await prepare?.(cwd);
  const result = await work(cwd);
  fs.rmSync(cwd, { recursive: true });
  return result;
}

export const throughCli = ({ command, options, prepare, home = root }, inPauses) =>
  inNewFolder(prepare, (cwd) =>
    time(
      path.join(home, path.relative(root, program)),
      argumentsOf(command, options),
      cwd,
      inPauses,
    ),
  );

export const throughAddon = ({ command, options, prepare, home = root }) =>
  inNewFolder(prepare, (cwd) => {
    const script = path.join(import.meta.dirname, "script.js");
    return time(node, [script, "call-addon.js", home, command, JSON.stringify(options)], cwd);
  });

/**
 * For a run of minutes, in which the machine's own speed drifts: only the CLI, against the mean of
 * the baseline before it, after it, and in pauses. A lane ends its job in a pause, and gets no other.
 */
async function measureOnce(workload) {
  const baselines = [];
  const sample = async () => void baselines.push(await workload.baseline.ms());
  await sample();
  const { ms, peakBytes } = await throughCli(workload, sample);
  await sample();
  return { cliMs: ms, baselineMs: sum(baselines) / baselines.length, peakBytes };
}

const ENOUGH_MS = 3000;
const MAX_ROUNDS = 9;

/**
 * Times a workload: `{command, options, baseline: {ms()}}`. The interfaces and the baseline take
 * turns, so that noise falls on all alike, and quick ones give the median of several rounds.
 */
export async function measure(workload) {
  if (workload.isLong) return measureOnce(workload);
  const rounds = [];
  const start = performance.now();
  do {
    const cli = await throughCli(workload);
    const baselineMs = await workload.baseline.ms();
    rounds.push({ cli, baselineMs, addon: await throughAddon(workload) });
  } while (rounds.length < MAX_ROUNDS && performance.now() - start < ENOUGH_MS);
  return {
    cliMs: median(rounds.map(({ cli }) => cli.ms)),
    addonMs: median(rounds.map(({ addon }) => addon.ms)),
    baselineMs: median(rounds.map(({ baselineMs }) => baselineMs)),
    peakBytes: Math.max(...rounds.map(({ cli }) => cli.peakBytes)),
  };
}
