import fs from "node:fs";
import path from "node:path";
import { build, cmakeFolder } from "./lib/build.js";
import { root, run } from "./lib/shell.js";
import { condaEnvironment, provideChromium, provideTurbohtml } from "./lib/toolchain.js";

provideChromium();
provideTurbohtml();
condaEnvironment("parallel");
condaEnvironment("age");
build(["all", "engine-tests"]);
run(path.join(cmakeFolder, "engine-tests"), ["--gtest_brief=1"]);
const files = fs
  .readdirSync(path.join(root, "tests/node"))
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => `tests/node/${name}`);
run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...files]);
