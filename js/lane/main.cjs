// The main file of a lane. The engine takes over the thread, and hands it back only to wait.
"use strict";

const { native } = require("../native.cjs");
const { loadTool } = require("./tool.cjs");

// Most cases that a parser refuses cost less to parse than their error's stack trace does.
Error.stackTraceLimit = 0;

// A promise that never settles is a hang, so the process must not end for want of work.
setInterval(() => {}, 2 ** 30);

async function drive() {
  const resume = native.startLane({
    version: process.version,
    load: loadTool,
    turn: () => new Promise((resolve) => setImmediate(resolve)),
  });
  for (let settled; ;) settled = await resume(settled);
}

void drive();
