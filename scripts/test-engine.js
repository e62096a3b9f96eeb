// Builds the GoogleTest tests under ASan and UBSan, and runs them with the arguments given.
import path from "node:path";
import { build, cmakeFolder } from "./lib/build.js";
import { run } from "./lib/shell.js";

build(["engine-tests"]);
run(path.join(cmakeFolder, "engine-tests"), ["--gtest_brief=1", ...process.argv.slice(2)]);
