import assert from "node:assert/strict";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium as launcher } from "playwright-core";
import { campaignOf, cause, HOSTILE, hostileCause, huntFolder } from "./support/campaign.js";
import { chromium, needsChromium } from "./support/chromium.js";
import { read, rows } from "./support/cli.js";

describe("report.html", needsChromium, () => {
  let browser;
  before(async () => (browser = await launcher.launch({ executablePath: chromium })));
  after(() => browser.close());

  /** Runs `use` on the campaign's page, which must make no request and log no error. */
  async function onPage(campaign, use, { hash = "", args = [], ...options } = {}) {
    const printed = await rows(["report", campaign, ...args]);
    const page = await browser.newPage({
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    const url = pathToFileURL(printed.at(-1).reportPath).href;
    const events = [];
    page.on("request", (request) => events.push(request.url()));
    page.on("pageerror", (error) => events.push(error));
    page.on("console", (message) => events.push(message.text()));
    await page.goto(url + hash);
    await use(page, printed);
    assert.deepEqual(events, [url]);
    await page.close();
  }
  const texts = (page, selector) => page.locator(selector).allTextContents();
  const listed = (page) => texts(page, ".title code");
  const press = (page, name) => page.getByRole("button", { name }).click();

  test("filters narrow the list and the plot", () =>
    onPage(huntFolder(), async (page) => {
      assert.deepEqual(await texts(page, "h1, .notice"), [
        "4 bugs in 2 tools",
        "1 new in lightningcss, postcss",
        "1 fixed",
      ]);
      await press(page, /^postcss/);
      await press(page, /^Rejects valid/);
      assert.deepEqual(await listed(page), ["old", "waived", "gone"]);
      assert.match(await page.locator("svg").getAttribute("aria-label"), /^2 causes/);
      await press(page, /^Crash/);
      await press(page, /^new/);
      assert.deepEqual(await listed(page), ["fresh"]);
      await press(page, "Clear filters");
      await page.getByRole("searchbox").fill("SHIPPED color");
      assert.deepEqual(await listed(page), ["waived"]);
      assert.deepEqual(await texts(page, "output"), ["1 of 6 causes"]);
    }));

  test("the keyboard alone finds a cause and copies its issue", () =>
    onPage(huntFolder(), async (page, printed) => {
      const tabTo = async (selector) => {
        for (let tabs = 0; !(await page.locator(`${selector}:focus`).count()); tabs++) {
          assert.ok(tabs < 30, `${selector} is out of reach`);
          await page.keyboard.press("Tab");
        }
        await page.keyboard.press("Enter");
      };
      await page.keyboard.type("/waived");
      await tabTo("summary");
      await tabTo(".primary");
      await page.getByText("Copied").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), printed[3].issue);
    }));

  test("copying works where the clipboard API is refused", () =>
    onPage(
      huntFolder(),
      async (page, printed) => {
        await page.evaluate(() => {
          navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
        });
        await press(page, "Copy snippet");
        await page.getByText("Copied").waitFor();
        assert.equal(await page.evaluate(() => navigator.clipboard.readText()), printed[2].snippet);
      },
      { hash: "#old" },
    ));

  test("CSS is highlighted and its changes are marked; HTML is only compared", () => {
    const causes = [
      cause("a", { source: "a{top:1px +2px}", output: "a {\n  top: 1px + 2px;\n}" }),
      cause("space", { source: "[a]b{}", output: "[a] b{}" }),
      cause("b", { syntax: "html", kind: "mutation", source: "<p>a:b</p>", output: "<p>a:c</p>" }),
    ];
    return onPage(campaignOf(causes), async (page) => {
      for (const summary of await page.locator("summary").all()) await summary.click();
      assert.deepEqual(await texts(page, ".pane .property"), ["top", "top"]);
      assert.deepEqual(await texts(page, "del"), ["+2px", "b"]);
      assert.deepEqual(await texts(page, "ins"), ["+", "2px", " ", "c"]);
    });
  });

  test("hostile text stays text, in the page and in the XML", () => {
    const odd = { ...hostileCause, kind: HOSTILE, tool: HOSTILE, status: HOSTILE };
    const campaign = campaignOf([hostileCause, odd], { run: { command: HOSTILE, seed: HOSTILE } });
    const junit = path.join(campaign, "junit.xml");
    const use = async (page) => {
      for (const summary of await page.locator("summary").all()) await summary.click();
      const [input] = await texts(page, ".pane pre");
      assert.ok(input.startsWith(HOSTILE.split("\0")[0]));
      assert.equal(await page.evaluate(() => window.hacked), undefined);
      assert.equal(await page.locator("img, a:not([href^='#'])").count(), 0);
      assert.equal(await page.locator("script").count(), 2);
      const tags = await page.evaluate((xml) => {
        const parsed = new DOMParser().parseFromString(xml, "text/xml");
        return [...parsed.querySelectorAll("*")].map(({ tagName }) => tagName).join(" ");
      }, read(junit));
      assert.equal(tags, "testsuites testsuite testcase failure testcase skipped");
    };
    return onPage(campaign, use, { args: ["--junit", junit] });
  });

  test("2,000 causes are built as they are asked for, and fit a phone", () => {
    const source = `${"a".repeat(300)}{}`;
    const causes = Array.from({ length: 2000 }, (_, n) =>
      cause(`c${n}x`, { source, foundAtMs: n }),
    );
    const use = async (page) => {
      assert.equal(await page.locator("summary").count(), 200);
      await press(page, /Show more/);
      assert.equal(await page.locator("summary").count(), 400);
      await page.getByRole("searchbox").fill("c1999x");
      await page.locator("summary").click();
      assert.deepEqual(await listed(page), ["c1999x"]);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    };
    return onPage(campaignOf(causes), use, { viewport: { width: 360, height: 700 } });
  });

  test("a campaign without causes says so", () =>
    onPage(campaignOf([]), async (page) => {
      assert.deepEqual(await texts(page, "h1"), ["No bugs found"]);
    }));
});
