import { spawnSync } from "node:child_process";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(`css-fuzzer: ${message}`);
  process.exit(2);
}

/**
 * Runs a program in the project's folder, and ends this script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (error) stop(`cannot run ${program}: ${error.message}`);
  if (status !== 0) {
    console.error(`css-fuzzer: ${path.basename(program)} failed`);
    process.exit(status ?? 2);
  }
}

/**
 * Whether a program runs and its `--version` is at least `major.minor`.
 * @param {string} program
 */
export function hasProgram(program, major = 0, minor = 0) {
  const { status, stdout } = spawnSync(program, ["--version"], { encoding: "utf8" });
  const [, foundMajor = 0, foundMinor = 0] = /(\d+)\.(\d+)/.exec(stdout ?? "")?.map(Number) ?? [];
  return status === 0 && (foundMajor - major || foundMinor - minor) >= 0;
}
