// One command of the engine, running on a thread of its own.
"use strict";

const { fileURLToPath } = require("node:url");
const { native, host } = require("../native.cjs");

/** @typedef {import("../../types/index.cjs").Control & Record<string, unknown>} Options */

/**
 * The engine's messages spell options as the command line does.
 * @param {string} message
 */
const inCamelCase = (message) =>
  message.replaceAll(/(?<=^|\s)--([a-z][a-z-]+)(?=$|[\s.,;])/g, (_, /** @type {string} */ name) =>
    name.replaceAll(/-(.)/g, (_dash, letter) => letter.toUpperCase()),
  );

/**
 * Hands the options to the engine, which validates them.
 * @template T
 * @param {Record<string, unknown>} options
 * @param {(json: string) => T} start
 */
function withOptions(options, start) {
  const json = JSON.stringify(options, (key, value) => {
    if (typeof value === "function" || typeof value === "symbol") return { [typeof value]: true };
    if (options[key] instanceof URL) return fileURLToPath(options[key]);
    return typeof value === "bigint" ? String(value) : value;
  });
  try {
    return start(json);
  } catch (error) {
    throw new TypeError(inCamelCase(/** @type {Error} */ (error).message), { cause: error });
  }
}

class Task {
  /** @type {import("../native.cjs").Task} */
  #native;
  #paused = false;
  #drain;

  /**
   * Throws at once if an option is wrong.
   * @param {string} command
   * @param {Options} options
   * @param {(row: any) => void} onRow
   * @param {string[]} [sources] Texts that take the place of files.
   */
  constructor(command, options, onRow, sources) {
    if (typeof options !== "object" || options === null)
      throw new TypeError("options must be an object");
    const { signal, onProgress, onNote, ...rest } = options;
    // Before the command starts, which nothing could stop after a throw from here.
    if (signal != null && typeof signal.addEventListener !== "function")
      throw new TypeError("signal must be an AbortSignal");
    for (const [name, callback] of Object.entries({ onProgress, onNote })) {
      if (callback != null && typeof callback !== "function")
        throw new TypeError(`${name} must be a function`);
    }
    /** @type {{ error: unknown } | undefined} */
    let failure;
    /** @param {unknown} error */
    const fail = (error) => {
      failure ??= { error };
      this.stop();
    };
    const onAbort = () => fail(signal?.reason);
    /** @type {() => void} */
    let end;
    /** Settles once the engine's thread has finished, and with it all writing. @type {Promise<void>} */
    this.done = new Promise((resolve, reject) => {
      end = () => {
        signal?.removeEventListener("abort", onAbort);
        if (failure) reject(failure.error);
        else resolve();
      };
    });
    /** @type {Record<string, ((value: any) => void) | undefined>} */
    const handlers = {
      row: onRow,
      note: onNote,
      progress: onProgress,
      error: (message) => fail(new Error(inCamelCase(message))),
      end: () => end(),
    };
    this.#drain = () => {
      if (this.#paused) return;
      for (const line of this.#native.take().split("\n").slice(0, -1)) {
        const [event, value] = JSON.parse(line);
        try {
          handlers[event]?.(value);
        } catch (error) {
          fail(error);
        }
      }
    };
    this.#native = withOptions(rest, (json) =>
      native.startTask(host, command, json, sources, this.#drain),
    );
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
  }

  /** The engine waits while its events are not taken. */
  pause() {
    this.#paused = true;
  }

  resume() {
    if (!this.#paused) return;
    this.#paused = false;
    setImmediate(this.#drain);
  }

  stop() {
    this.#native.stop();
    this.resume();
  }
}

module.exports = { Task, withOptions };
