// The main file of a lane. The engine takes over the thread, and hands it back only to wait.
"use strict";

const { loadTool } = require("./tool.cjs");

/** @type {{ startLane(runtime: object): (settled: unknown) => Promise<unknown> }} */
const native = /** @type {any} */ (process)._linkedBinding("css_fuzzer");

// Most cases that a parser refuses cost less to parse than their error's stack trace does.
Error.stackTraceLimit = 0;

async function drive() {
  const resume = native.startLane({
    version: process.version,
    load: loadTool,
    turn: () => new Promise((resolve) => setImmediate(resolve)),
  });
  for (let settled; ;) settled = await resume(settled);
}

void drive();
