// Fetches what the build needs into ignored folders, and only what is missing.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { findChromium } from "./chromium.js";
import { hasProgram, root, run, stop } from "./shell.js";

/** Pinned, because an open solve beside Node has picked an LLVM that is years old. */
const CONDA_PACKAGES = {
  libraries: ["cli11=2.7.2", "nlohmann_json=3.12.0", "xxhash=0.8.3"],
  program: ["nodejs=24.16.0", "gtest=1.18.0"],
  lint: ["clang-tools=22.1.0"],
  libfuzzer: ["clangxx=22.1.0", "compiler-rt=22.1.0", "llvm-tools=22.1.0"],
  workflows: ["actionlint=1.7.12", "shellcheck=0.11.0"],
  parallel: ["parallel=20260922"],
  age: ["age=1.3.1"],
  cmake: ["cmake>=3.22", "ninja"],
  rust: ["rust=1.96.0"],
  shrinkray: ["python=3.13", "pip"],
};

/**
 * Runs `install` unless it has already succeeded for this `key`.
 * @param {string} folder
 * @param {string} key
 * @param {() => void} install
 */
function once(folder, key, install) {
  const stamp = path.join(folder, ".css-fuzzer-stamp");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === key) return;
  install();
  fs.writeFileSync(stamp, key);
}

export function findConda() {
  const candidates = [process.env.MAMBA_EXE, "micromamba", "mamba", process.env.CONDA_EXE, "conda"];
  return candidates.find((program) => program && hasProgram(program));
}

/**
 * @param {keyof typeof CONDA_PACKAGES} name
 * @returns {string} The environment's prefix.
 */
export function condaEnvironment(name) {
  const prefix = path.join(root, ".toolchain", name);
  const packages = CONDA_PACKAGES[name];
  // An environment holds its own path, so it is made again if the checkout moves.
  once(prefix, `${prefix} ${packages}`, () => {
    const conda =
      findConda() ??
      stop(
        `micromamba, mamba or conda is needed to fetch ${packages.join(", ")}. Install one ` +
          "(https://mamba.readthedocs.io), or build with plain CMake: see docs/development.md.",
      );
    console.error(`Fetching ${packages.join(", ")}`);
    fs.rmSync(prefix, { recursive: true, force: true });
    const channel = ["--override-channels", "--channel", "conda-forge"];
    run(conda, ["create", "--quiet", "--yes", "--prefix", prefix, ...channel, ...packages], {
      stdio: ["ignore", "ignore", "inherit"],
    });
  });
  return prefix;
}

export function installNpmPackages() {
  const lock = fs.readFileSync(path.join(root, "package-lock.json"), "utf8");
  once(path.join(root, "node_modules"), lock, () =>
    run("npm", ["ci", "--ignore-scripts", "--include=dev", "--dry-run=false"], {
      stdio: ["ignore", 2, 2],
    }),
  );
}

/** Puts CMake, Ninja and Rust on the PATH of this process and its children. */
export function provideBuildTools() {
  if (process.platform !== "linux") stop("only Linux is supported; on Windows, use WSL 2.");
  if (!hasProgram(process.env.CXX ?? "c++", 12)) {
    stop("g++ 12 or later is needed. On Debian or Ubuntu: sudo apt install g++");
  }
  /** @param {"cmake" | "rust"} name */
  const use = (name) => {
    process.env.PATH = `${condaEnvironment(name)}/bin${path.delimiter}${process.env.PATH}`;
  };
  if (!hasProgram("cmake", 3, 22) || !hasProgram("ninja")) use("cmake");
  if (!hasProgram("cargo", 1, 95)) use("rust");
}

/** Installs Debian's Chromium if there is no browser and we may. The tests say what they skip. */
export function provideChromium() {
  if (findChromium()) return;
  const script =
    "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium";
  const [program, ...args] = [
    ...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]),
    "sh",
    "-c",
    script,
  ];
  console.error("Installing Chromium");
  if (spawnSync(program, args, { stdio: ["ignore", "ignore", "inherit"] }).status === 0) return;
  const advice = "Chromium could not be installed. Install it, or set CSS_FUZZER_CHROMIUM.";
  if (process.env.CI) stop(advice);
  console.error(`css-fuzzer: ${advice}`);
}

/** A Python with turbohtml, for the test of its example. Without one, that test is skipped. */
export function provideTurbohtml() {
  const prefix = path.join(root, ".toolchain", "turbohtml");
  const requirement = "turbohtml==1.16.5";
  if (!hasProgram("python3", 3, 11)) return;
  try {
    once(prefix, `${prefix} ${requirement}`, () => {
      console.error(`Fetching ${requirement}`);
      execFileSync("python3", ["-m", "venv", "--clear", prefix]);
      execFileSync(`${prefix}/bin/pip`, ["install", "--quiet", "--only-binary=:all:", requirement]);
    });
  } catch {
    fs.rmSync(prefix, { recursive: true, force: true });
    console.error(`css-fuzzer: ${requirement} could not be installed`);
  }
}

/** Shrink Ray, which a benchmark holds the reducer against. It needs Python 3.12 or later. */
export function provideShrinkRay() {
  const version = "26.9.13.0";
  // All that it depends on but llama-cpp-python, which has no wheel and serves only `--llm`.
  const needs = `binaryornot==0.6.0 black==26.12.0 chardet==7.8.0 click==8.5.1 exceptiongroup==1.3.2
    huggingface-hub==2.9.0 humanize==4.17.0 libcst==1.10.0 textual==8.2.8 textual-plotext==1.0.1
    tree-sitter==0.27.0 tree-sitter-language-pack==1.12.2 trio==0.35.0`.split(/\s+/);
  const bin = path.join(condaEnvironment("shrinkray"), "bin");
  once(bin, `${version} ${needs}`, () => {
    console.error(`Fetching Shrink Ray ${version}`);
    for (const packages of [needs, ["--no-deps", `shrinkray==${version}`]])
      execFileSync(`${bin}/pip`, ["install", "--quiet", "--only-binary=:all:", ...packages]);
  });
  return { program: `${bin}/shrinkray`, version };
}
