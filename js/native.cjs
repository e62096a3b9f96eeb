// The engine: linked into build/css-fuzzer when that is what runs us, and otherwise the addon.
"use strict";

/**
 * @typedef {{ packageRoot: string, nodeCommand: string[], cliCommand: string[], canFork: boolean }} Host
 * @typedef {{ take(): string, stop(): void }} Task
 * @typedef {{ next(): string | undefined, accept(): void, best(): string, attempts(): number }} Reducer
 * @typedef {object} Native
 * @property {(runtime: object) => (settled: unknown) => Promise<unknown>} startLane
 * @property {(host: Host, args: string[]) => number} runCli
 * @property {(host: Host, command: string, options: string, sources: string[] | undefined, onEvents: () => void) => Task} startTask
 * @property {(source: string, options: string) => Reducer} startReducer
 * @property {() => void} closeLanes
 * @property {() => string} describeCommands
 */

/** @returns {Native} */
function loadAddon() {
  try {
    if (process.platform !== "linux") throw new Error("lanes need Linux; on Windows, use WSL 2");
    return require(`../build/css-fuzzer-${process.arch}.node`);
  } catch (cause) {
    const reason = /** @type {Error} */ (cause).message.split("\n")[0];
    throw new Error(
      `css-fuzzer cannot run on this ${process.platform}-${process.arch} system (${reason}). ` +
        "The package's addon is for Linux x64 with glibc 2.36 or later. On another Linux, install " +
        "from the git repository, which builds it; in a checkout, run `npm run build`.",
      { cause },
    );
  }
}

/** @type {Native} */
const native = Reflect.get(process, "cssFuzzerEngine") ?? loadAddon();
const packageRoot = require("node:path").dirname(__dirname);

/** @type {Host} */
const host = {
  packageRoot,
  nodeCommand: [process.execPath],
  cliCommand: [process.execPath, `${packageRoot}/js/cli.cjs`],
  // Node 26's V8 posts work to other threads even when single-threaded, and so hangs in a fork.
  canFork: parseInt(process.versions.node) <= 24,
};

module.exports = { native, host };
