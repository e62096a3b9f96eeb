// Takes a picture of a campaign's report.html.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { chromium as launcher } from "playwright-core";
import { findChromium } from "./lib/chromium.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dark: { type: "boolean" },
    width: { type: "string", default: "1200" },
    height: { type: "string", default: "1100" },
    scale: { type: "string", default: "2" },
    search: { type: "string" },
    open: { type: "string" },
  },
});
const executablePath = findChromium();
if (positionals.length !== 2 || !executablePath) {
  console.error(
    "Usage, with Chromium installed: node scripts/screenshot-report.js DIR OUT.png [--dark]\n" +
      "  [--width PX] [--height PX] [--scale N] [--search TEXT] [--open ROW]",
  );
  process.exit(2);
}

const [folder, out] = positionals;
const browser = await launcher.launch({ executablePath });
try {
  const page = await browser.newPage({
    colorScheme: values.dark ? "dark" : "light",
    viewport: { width: Number(values.width), height: Number(values.height) },
    deviceScaleFactor: Number(values.scale),
  });
  await page.goto(pathToFileURL(path.resolve(folder, "report.html")).href);
  if (values.search) await page.getByRole("searchbox").fill(values.search);
  if (values.open)
    await page
      .locator("summary")
      .nth(Number(values.open) - 1)
      .dispatchEvent("click");
  await page.screenshot({ path: out });
} finally {
  await browser.close();
}
