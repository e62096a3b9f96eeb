// How a script answers the engine: a line of JSON on a descriptor of its own, because what a user
// preloads into Node may print to stdout.
"use strict";

const { writeFileSync } = require("node:fs");

/** @param {unknown} value */
exports.sendAnswer = (value) => writeFileSync(3, `${JSON.stringify(value)}\n`);
