// Installs the package into an empty project, as a user would, and puts it to work there.
// Usage: verify-package.js SPEC [NODE…], where SPEC is a tarball or a git URL.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root, run, stop } from "./lib/shell.js";

const [spec = stop("give a tarball or a git URL"), ...nodes] = process.argv.slice(2);
const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "css-fuzzer-package-"));
process.on("exit", () => fs.rmSync(cwd, { recursive: true, force: true }));
fs.writeFileSync(path.join(cwd, "package.json"), "{}");
run("npm", ["install", fs.existsSync(spec) ? path.resolve(spec) : spec], { cwd });
fs.copyFileSync(path.join(root, "examples/campaign.mjs"), path.join(cwd, "campaign.mjs"));

for (const node of nodes.length > 0 ? nodes : [process.execPath]) {
  const env = { ...process.env, PATH: `${path.resolve(node, "..")}:${process.env.PATH}` };
  fs.rmSync(path.join(cwd, "findings"), { recursive: true, force: true });
  run("npx", ["--no", "css-fuzzer", "fuzz", "--no-spec-corpus", "--minimize"], {
    cwd,
    env,
    stdio: ["ignore", "ignore", 2],
  });
  const summary = fs.readFileSync(path.join(cwd, "findings/cases/campaign-summary.json"), "utf8");
  const { environment, counts } = JSON.parse(summary);
  if (counts.newFindings === 0) stop("the installed command found nothing");
  run("node", ["campaign.mjs"], { cwd, env });
  console.log(`Node ${environment.node}: the command found ${counts.newFindings} disagreements.`);
}
