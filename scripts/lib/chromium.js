import fs from "node:fs";
import path from "node:path";

/** The browser that the program would use, if there is one. */
export const findChromium = () =>
  process.env.CSS_FUZZER_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(":").map((folder) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
