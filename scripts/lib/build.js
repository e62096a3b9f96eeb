import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root, run } from "./shell.js";
import { condaEnvironment, installNpmPackages, provideBuildTools } from "./toolchain.js";

export const cmakeFolder = path.join(root, "build/cmake");
export const program = path.join(root, "build/css-fuzzer");

/**
 * Sets up what is missing and builds. All that it prints goes to standard error.
 * @param {string[]} targets
 * @param {string[]} [cmakeOptions] Such as -DOXC_CSS_PARSER_DIR=…, which CMake then remembers.
 */
export function build(targets, cmakeOptions = []) {
  provideBuildTools();
  const prefixes = [condaEnvironment("libraries"), condaEnvironment("program")];
  installNpmPackages();
  const prefixOption = `-DCMAKE_PREFIX_PATH=${prefixes.join(";")}`;
  const cache = path.join(cmakeFolder, "CMakeCache.txt");
  const isConfigured =
    fs.existsSync(path.join(cmakeFolder, "build.ninja")) &&
    fs.readFileSync(cache, "utf8").includes(prefixes.join(";"));
  if (!isConfigured) fs.rmSync(cache, { force: true });
  if (!isConfigured || cmakeOptions.length > 0) {
    run("cmake", ["-S", root, "-B", cmakeFolder, "-G", "Ninja", prefixOption, ...cmakeOptions], {
      stdio: ["ignore", "ignore", 2],
    });
  }
  const jobs = String(os.availableParallelism());
  run("cmake", ["--build", cmakeFolder, "--parallel", jobs, "--target", ...targets], {
    stdio: ["ignore", 2, 2],
  });
}
