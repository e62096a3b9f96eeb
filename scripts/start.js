// A one-minute hunt into a new folder. Finding bugs is its success.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { build, program } from "./lib/build.js";

build(["all"]);
const hunt = spawn(program, ["hunt", "--time=1m"], { stdio: "inherit" });
// Ctrl-C reaches the hunt too, which then writes its report.
process.on("SIGINT", () => {});
const [status] = await once(hunt, "close");
process.exit(status === 1 ? 0 : (status ?? 2));
