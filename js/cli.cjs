#!/usr/bin/env node
// The package's command: the same C++ command line as build/css-fuzzer, run through the addon.
"use strict";

try {
  const { native, host } = require("./native.cjs");
  process.exitCode = native.runCli(host, process.argv.slice(2));
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 2;
}
