"use strict";

const { Task } = require("./task.cjs");

/** How many items may wait for a slow `for await` loop before the engine does. */
const HIGH_WATER = 500;

/**
 * A campaign: an async iterable of its findings, and a promise of its result.
 * @template Item, Result
 */
class Run {
  /** @type {Item[]} */
  #items = [];
  #task;
  #result;
  #isIterated = false;
  #isAwaited = false;
  #hasDropped = false;
  #hasEnded = false;
  #wake = () => {};

  /**
   * @param {string} command
   * @param {import("./task.cjs").Options} options
   */
  constructor(command, options) {
    const result = /** @type {Result & object} */ ({});
    this.#task = new Task(command, options, (row) => {
      if (["finding", "mismatch", "cause"].includes(row.type)) this.#offer(row);
      else Object.assign(result, row);
    });
    this.#result = this.#task.done.then(() => result);
    const end = () => {
      this.#hasEnded = true;
      this.#wake();
    };
    this.#result.then(end, end);
  }

  /** @param {Item} item */
  #offer(item) {
    // Someone who only awaits the result does not pay for a million findings in memory.
    if (this.#isAwaited && !this.#isIterated) {
      this.#hasDropped = true;
      return;
    }
    if (this.#items.push(item) >= HIGH_WATER && this.#isIterated && !this.#isAwaited)
      this.#task.pause();
    this.#wake();
  }

  async *[Symbol.asyncIterator]() {
    if (this.#hasDropped || this.#isIterated) {
      throw new Error("a run's findings can be iterated once, and before it is awaited");
    }
    this.#isIterated = true;
    try {
      while (this.#items.length > 0 || !this.#hasEnded) {
        if (this.#items.length === 0) {
          this.#task.resume();
          await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
        }
        yield* this.#items.splice(0);
      }
    } finally {
      // Leaving the loop early ends the campaign, which still writes its summary.
      this.#isAwaited = true;
      this.#task.stop();
      await this.#result;
    }
  }

  get #promise() {
    this.#isAwaited = true;
    this.#task.resume();
    return this.#result;
  }

  /** @type {Promise<Result>["then"]} */
  // oxlint-disable-next-line no-thenable -- being awaited is its purpose
  then(onResult, onError) {
    return this.#promise.then(onResult, onError);
  }

  /** @type {Promise<Result>["catch"]} */
  catch(onError) {
    return this.#promise.catch(onError);
  }

  /** @type {Promise<Result>["finally"]} */
  finally(onEnd) {
    return this.#promise.finally(onEnd);
  }
}

module.exports = { Run };
