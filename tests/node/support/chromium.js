import fs from "node:fs";
import path from "node:path";

export const chromium =
  process.env.CSS_FUZZER_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(":").map((folder) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));

export const needsChromium = { skip: !chromium && !process.env.CI && "Chromium is not installed" };

/** The environment in which the program finds it. */
export const withChromium = { PATH: process.env.PATH, CSS_FUZZER_CHROMIUM: chromium };
