import { build } from "./lib/build.js";

build(["all"], process.argv.slice(2));
