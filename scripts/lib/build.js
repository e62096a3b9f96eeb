import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root, run } from "./shell.js";
import { condaEnvironment, findConda, installNpmPackages, provideBuildTools } from "./toolchain.js";

export const cmakeFolder = path.join(root, "build/cmake");
export const program = path.join(root, "build/css-fuzzer");

/**
 * All that it prints goes to standard error.
 * @param {string} folder
 * @param {string[]} prefixes
 * @param {string[]} targets
 * @param {string[]} cmakeOptions
 */
function configureAndBuild(folder, prefixes, targets, cmakeOptions) {
  const prefixOption = `-DCMAKE_PREFIX_PATH=${prefixes.join(";")}`;
  const cache = path.join(folder, "CMakeCache.txt");
  const isConfigured =
    fs.existsSync(path.join(folder, "build.ninja")) &&
    fs.readFileSync(cache, "utf8").includes(prefixes.join(";"));
  if (!isConfigured) fs.rmSync(cache, { force: true });
  if (!isConfigured || cmakeOptions.length > 0) {
    run("cmake", ["-S", root, "-B", folder, "-G", "Ninja", prefixOption, ...cmakeOptions], {
      stdio: ["ignore", "ignore", 2],
    });
  }
  const jobs = String(os.availableParallelism());
  run("cmake", ["--build", folder, "--parallel", jobs, "--target", ...targets], {
    stdio: ["ignore", 2, 2],
  });
}

/**
 * Sets up what is missing and builds.
 * @param {string[]} targets
 * @param {string[]} [cmakeOptions] Such as -DOXC_CSS_PARSER_DIR=…, which CMake then remembers.
 */
export function build(targets, cmakeOptions = []) {
  provideBuildTools();
  const prefixes = [condaEnvironment("libraries"), condaEnvironment("program")];
  installNpmPackages();
  configureAndBuild(cmakeFolder, prefixes, targets, cmakeOptions);
}

/** Builds what the package ships, without fetching libnode. */
export function buildAddon() {
  provideBuildTools();
  if (!fs.existsSync(path.join(root, "node_modules/node-addon-api"))) installNpmPackages();
  // Without conda, CMake looks for the system's own libraries and names any that is missing.
  const prefixes = findConda() ? [condaEnvironment("libraries")] : [];
  const hasFullBuild = fs.existsSync(path.join(cmakeFolder, "build.ninja"));
  const folder = hasFullBuild ? cmakeFolder : path.join(root, "build/cmake-addon");
  configureAndBuild(
    folder,
    prefixes,
    ["grammar", "option-types"],
    hasFullBuild ? [] : ["-DADDON_ONLY=ON"],
  );
}
