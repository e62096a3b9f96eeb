// Starts Chromium and applies each stylesheet to a page. Usage: node bare-browser.js [FILE…]
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/lib/chromium.js";

const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ offline: true });
for (const file of process.argv.slice(2)) {
  await page.evaluate(
    (css) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
      document.adoptedStyleSheets = [sheet];
      return getComputedStyle(document.body).color;
    },
    readFileSync(file, "utf8"),
  );
}
await browser.close();
