import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import prettier from "prettier";
import {
  assertRefused,
  cli,
  folder,
  needsSharedData,
  read,
  readJson,
  replayAll,
  root,
  rows,
  sharedData,
  statuses,
} from "./support/cli.js";

const ALL_ACCEPT = {
  postcss: "accepted",
  "prettier-css": "accepted",
  lightningcss: "accepted",
  "oxc-css-parser": "accepted",
};

test("tells the statuses apart, and a tool's death leaves the others alone", async () => {
  const cases = [
    ["a{color:red}", {}],
    ["a{opacity:abs(1%)}", { lightningcss: "crashed" }],
    ["a{top:calc(1 + 1em + (1 + 1px))}", { lightningcss: "crashed" }],
    ["a::before::marker{}", { lightningcss: "rejected" }],
    [
      "*|::after{}",
      { "prettier-css": "timed_out", lightningcss: "rejected", "oxc-css-parser": "rejected" },
    ],
    ["a{--b:{c}}", { "prettier-css": "crashed" }],
    ["/*# sourceMappingURL=data:*/", {}],
    ["", {}],
  ];
  const replayed = await replayAll(
    cases.map(([css]) => css),
    ["--timeout-ms=400"],
  );
  for (const [index, [css, differences]] of cases.entries()) {
    assert.deepEqual(statuses(replayed[index].results), { ...ALL_ACCEPT, ...differences }, css);
    assert.equal(replayed[index].interesting, Object.keys(differences).length > 0);
  }
  assert.equal(replayed[0].results[2].detail.transformedSource, "a {\n  color: red;\n}\n");
  assert.match(replayed[1].results[2].message, /panicked at/);
  assert.equal(replayed[4].results[1].message, "Timed out after 400ms");
});

test("every parse-time hazard gets its status", needsSharedData, async () => {
  const expected = { abort: "crashed", segv: "crashed", exception: "crashed", hang: "timed_out" };
  const hazards = readJson(sharedData, "hazards.json").filter(
    ({ call, effect, hex }) => call !== "format" && effect !== "oom" && !hex,
  );
  const sourceOf = ({ css, build: b }) =>
    css ?? b.prefix + b.open.repeat(b.times) + b.middle + b.close.repeat(b.times) + b.suffix;
  const replayed = await replayAll(
    hazards.flatMap((hazard) => [sourceOf(hazard), "a{}"]),
    ["--timeout-ms=1000"],
  );
  for (const [index, { id, tool, effect }] of hazards.entries()) {
    const got = statuses(replayed[2 * index].results);
    const status = tool === "postcss" ? "accepted" : expected[effect];
    assert.equal(got[tool === "prettier" ? "prettier-css" : tool], status, id);
    assert.deepEqual(Object.keys(got), Object.keys(ALL_ACCEPT));
    assert.deepEqual(statuses(replayed[2 * index + 1].results), ALL_ACCEPT);
  }
});

test("Prettier's parser, called directly, answers as __debug.parse does", async () => {
  const generated = await rows(["generate", "--no-spec-corpus", "--count=3000"]);
  const sources = generated.map(({ source }, index) =>
    source.replaceAll("\n", ["\n", "\r\n", "\r"][index % 3]),
  );
  // A file's own BOM is dropped on reading, so the second one is what the parser gets.
  const replayed = await replayAll(
    [...sources, "\uFEFF\uFEFF@charset 'x';a{"],
    ["--adapters=prettier-css", "--timeout-ms=300"],
  );
  let refused = 0;
  for (const [index, source] of [...sources, "\uFEFF@charset 'x';a{"].entries()) {
    const [{ status, message = "" }] = replayed[index].results;
    if (status === "timed_out") continue;
    const wanted = await prettier.__debug.parse(source, { parser: "css" }).then(
      () => ["accepted", ""],
      (error) => [
        error.name === "SyntaxError" ? "rejected" : "crashed",
        error.message.split("\n")[0],
      ],
    );
    assert.deepEqual([status, message.split("\n")[0]], wanted, source);
    if (status !== "accepted") refused++;
  }
  assert.ok(refused > 50);
});

test("a file gives the same result however it was saved", async () => {
  const css = 'a::before::marker {\n  content: "é";\n}\n';
  const utf16 = Buffer.from(`\uFEFF${css}`, "utf16le");
  const dir = folder({
    "a.css": css,
    "b.CSS": `\uFEFF${css.replaceAll("\n", "\r\n")}`,
    "sub/c.css": utf16,
    "sub/d.css": Buffer.from(utf16).swap16(),
    "ignored.txt": "",
  });
  const replayed = await rows(["replay", "--dir", dir]);
  assert.deepEqual(
    replayed.map((row) => row.file),
    ["a.css", "b.CSS", "sub/c.css", "sub/d.css"],
  );
  for (const row of replayed) assert.equal(row.fingerprint, replayed[0].fingerprint);
  assert.equal(replayed[0].interesting, true);
});

test("undecodable and oversized files are refused by name", async () => {
  const dir = folder({
    "latin.css": Buffer.from("a{b:url(\x80)}", "latin1"),
    "huge.css": Buffer.alloc(33 << 20, 32),
  });
  await assertRefused(
    ["replay", "--file", path.join(dir, "latin.css")],
    /latin\.css is not valid UTF-8/,
  );
  await assertRefused(
    ["reduce", "--file", path.join(dir, "huge.css")],
    /huge\.css is larger than the limit/,
  );
});

test("the table keeps a case's text inside its cell", async () => {
  const { stdout } = await cli(["replay", "--dir", folder({ "a|b.css": "a{\x1b[2J|`}" })]);
  const lines = stdout.trimEnd().split("\n");
  assert.equal(
    lines[0],
    "| File | postcss | prettier CSS parser | lightningcss | oxc-css-parser | Fingerprint |",
  );
  assert.equal(lines[2].split(/(?<!\\)\|/).length, 8);
  assert.ok(!stdout.includes("\x1b"));
});

test("reduce finds the one rule in Bootstrap that matters", async () => {
  const bootstrap = read(root, "node_modules/bootstrap/dist/css/bootstrap.css");
  const dir = folder({
    "big.css": bootstrap.replace(".card {", ".card::before::marker { top: 1px }\n.card {"),
    "small.css": "old",
  });
  const { status, stdout, stderr } = await cli(["reduce", "--file=big.css", "--out=small.css"], {
    cwd: dir,
  });
  assert.deepEqual([status, stdout], [0, ""]);
  assert.match(
    stderr,
    /in \d+ attempts: postcss=accepted.*lightningcss=rejected \(Invalid state\)/,
  );
  assert.equal(read(dir, "small.css"), "::before::marker{}\n");
});

test("reduce shrinks the text that a message quotes", async () => {
  const dir = folder({
    "a.css": "@media (some averyveryverylongname) or (width > 0px) { p { top: 0 } }",
  });
  const [{ source }] = await rows(["reduce", "--file=a.css"], { cwd: dir });
  assert.ok(source.length < 16, source);
});

test("reduce says so when there is nothing to keep", async () => {
  const { status, stdout } = await cli(["reduce", "--file=a.css"], {
    cwd: folder({ "a.css": "a{}" }),
  });
  assert.equal(status, 0);
  assert.match(stdout, /not interesting: postcss=accepted/);
});

test("bench-adapters counts statuses over a source, a folder or generated cases", async () => {
  const dir = folder({ "a.css": "a{}", "b.css": "a{" });
  const postcss = async (...args) =>
    (await rows(["bench-adapters", "--adapters=postcss", ...args]))[0];
  assert.deepEqual((await postcss("--source", "a{")).statusCounts, { rejected: 5 });
  assert.deepEqual((await postcss("--dir", dir, "--iterations=3")).statusCounts, {
    accepted: 3,
    rejected: 3,
  });
  assert.equal((await postcss("--generated=40")).iterations, 200);
  const { stdout } = await cli(["bench-adapters"]);
  assert.match(stdout, /^\| oxc-css-parser \| 5 \| \d+\.\d \| \d\.\d{4} \| accepted:5 \|/m);
});
