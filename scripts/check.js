// The formatters, the linters and the type checker. With --fix, only formats.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { build, cmakeFolder } from "./lib/build.js";
import { root, run } from "./lib/shell.js";
import { condaEnvironment, installNpmPackages, provideBuildTools } from "./lib/toolchain.js";

const fix = process.argv.includes("--fix");
const manifest = ["--manifest-path", "adapters/rust/Cargo.toml"];

/** @param {string} name */
const npmProgram = (name) => path.join(root, "node_modules/.bin", name);
/** @param {string} name */
const llvmProgram = (name) => path.join(condaEnvironment("lint"), "bin", name);

function cppFiles() {
  return ["adapters", "bindings", "cli", "embed", "engine", "tests"]
    .map((folder) => path.join(root, folder))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) =>
      fs.readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
    )
    .filter((file) => /\.(cc|h)$/.test(file));
}

/** Skips the files whose object has not been rebuilt since they last passed. */
async function clangTidy() {
  const folder = path.join(cmakeFolder, "tidy");
  fs.mkdirSync(folder, { recursive: true });
  /** @type {{ file: string, command: string }[]} */
  const database = JSON.parse(fs.readFileSync(`${cmakeFolder}/compile_commands.json`, "utf8"));
  const units = database.filter(
    ({ file, command }) =>
      /\.cc$|\/Unity\//.test(file) && !command.includes("engine-sanitized.dir"),
  );
  // Clang cannot read GCC's precompiled headers.
  for (const unit of units)
    unit.command = unit.command.replace(/ -include .*?cmake_pch\.hxx"?/, "");
  fs.writeFileSync(`${folder}/compile_commands.json`, JSON.stringify(units));

  /** @param {string} file */
  const changedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const exec = promisify(execFile);
  // conda's clang-tidy comes without the headers that belong to a compiler, such as stddef.h.
  const builtins = (await exec(process.env.CXX ?? "c++", ["-print-file-name=include"])).stdout;
  // It cannot read GCC's intrinsics either, which xxHash would include.
  const extra = [`-idirafter${builtins.trim()}`, "-U__SSE2__", "-DXXH_VECTOR=0"];
  const options = ["--quiet", "-p", folder, ...extra.map((flag) => `--extra-arg=${flag}`)];
  const tidy = llvmProgram("clang-tidy");
  const pending = units.values();
  const work = async () => {
    for (const { file, command } of pending) {
      const object = path.join(cmakeFolder, / -o (\S+)/.exec(command)?.[1] ?? "");
      const stamp = path.join(folder, path.relative(root, file).replaceAll("/", "-"));
      if (changedAt(stamp) > Math.max(changedAt(object), changedAt(`${root}/.clang-tidy`)))
        continue;
      await exec(tidy, [...options, file], { maxBuffer: Infinity }).then(
        () => fs.writeFileSync(stamp, ""),
        (error) => {
          console.error(error.stdout || error.message);
          process.exitCode = 1;
        },
      );
    }
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, work));
}

/** Our own workflows, and the workflows and scripts that users copy. */
function lintWorkflows() {
  const programs = path.join(condaEnvironment("workflows"), "bin");
  const files = [".github/workflows", "examples/ci"].flatMap((folder) =>
    fs.readdirSync(path.join(root, folder)).map((name) => `${folder}/${name}`),
  );
  /** @param {string} extension */
  const filesOf = (extension) => files.filter((file) => file.endsWith(extension));
  run(`${programs}/actionlint`, [`-shellcheck=${programs}/shellcheck`, ...filesOf(".yml")]);
  run(`${programs}/shellcheck`, filesOf(".sh"));
}

provideBuildTools();
installNpmPackages();
run(llvmProgram("clang-format"), [...(fix ? ["-i"] : ["--dry-run", "--Werror"]), ...cppFiles()]);
run("cargo", ["fmt", ...manifest, ...(fix ? [] : ["--check"])]);
run(npmProgram("prettier"), [fix ? "--write" : "--check", "--log-level=warn", "."]);
if (!fix) {
  run(npmProgram("oxlint"), ["--deny-warnings"]);
  lintWorkflows();
  const clippy = ["--quiet", "--locked", "--ignore-rust-version", "--target-dir=build/clippy"];
  run("cargo", ["clippy", ...manifest, ...clippy, "--", "--deny=warnings"]);
  build(["all", "engine-tests", "harnesses"]);
  run(npmProgram("tsc"), []);
  await clangTidy();
  if (!process.exitCode) console.log("All checks passed.");
}
