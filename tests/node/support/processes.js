// The processes of a run that a test has started.
import { descendants, isRunning, read } from "./cli.js";

/** A file of /proc/PID, or nothing if the process has ended or may not be looked at. */
export function procFile(pid, name) {
  try {
    return read(`/proc/${pid}/${name}`);
  } catch {
    return "";
  }
}

/** The children of the supervisor that run this script, each followed by all below it. */
function running(supervisor, script) {
  const children = descendants(supervisor).filter(
    (pid) =>
      procFile(pid, "status").includes(`\nPPid:\t${supervisor}\n`) &&
      procFile(pid, "cmdline").includes(script),
  );
  return children.flatMap((child) => [child, ...descendants(child)]).filter(isRunning);
}

/** Of each lane: its keeper, its worker, and its spare if it has one. */
export const lanesOf = (supervisor) => running(supervisor, "js/lane/main.cjs");

/** The service, then Chromium's processes. */
export const browserOf = (supervisor) => running(supervisor, "js/browser/main.cjs");

/** False if the process had ended. */
export function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
    return false;
  }
}

const birthOf = (pid) => procFile(pid, "stat").split(") ").at(-1).split(" ")[19];

/** Remembers processes, and does not take a later one with the same id for one of them. */
export class Census {
  #births = new Map();

  add(pids) {
    for (const pid of pids) this.#births.set(pid, birthOf(pid));
  }

  survivors() {
    for (const [pid, birth] of this.#births) {
      if (!isRunning(pid) || birthOf(pid) !== birth) this.#births.delete(pid);
    }
    return [...this.#births.keys()];
  }
}
