// The main file of a lane. The engine takes over the thread, and hands it back only to wait.
"use strict";

const { native } = require("../native.cjs");
const { loadTool } = require("./tool.cjs");

// Most cases that a parser refuses cost less to parse than their error's stack trace does.
Error.stackTraceLimit = 0;

// A promise that never settles is a hang, so the process must not end for want of work.
setInterval(() => {}, 2 ** 30);

const turn = () => new Promise((resolve) => setImmediate(resolve));

/**
 * Node looks for unhandled rejections only on a turn of the event loop. With one after each call of
 * a user's module, the lane dies in the call that is to blame.
 * @type {typeof loadTool}
 */
async function load(kind, location, folder) {
  const tool = await loadTool(kind, location, folder);
  if (kind !== "module" || typeof tool === "string") return tool;
  tool.operations = tool.operations.map(
    (operation) =>
      operation &&
      (async (source, options) => {
        const answer = await operation(source, options);
        await turn();
        return answer;
      }),
  );
  return tool;
}

async function drive() {
  const resume = native.startLane({ version: process.version, load, turn });
  for (let settled; ;) settled = await resume(settled);
}

void drive();
