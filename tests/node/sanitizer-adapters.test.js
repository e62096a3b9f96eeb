import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";
import v8 from "node:v8";
import vm from "node:vm";
import { readPolicy } from "../../js/lane/policy.cjs";
import { loadTool } from "../../js/lane/tool.cjs";
import { chromium, needsChromium } from "./support/chromium.js";
import { cli, folder, parseLines, readJson, root, until } from "./support/cli.js";

const [OUTLINE, SANITIZE] = [3, 4];
const spelled = (tree) => tree.replaceAll("\0", "|");
const policyWith = (changes) => ({
  ...readPolicy(),
  tags: ["a", "b", "svg"],
  attributes: { "*": ["title"], a: ["href"] },
  schemes: ["https"],
  ...changes,
});

async function operationOf(index, kind, location = "", project = "") {
  const tool = await loadTool(kind, location, project);
  assert.equal(typeof tool, "object", tool);
  return tool.operations[index];
}

// A change to the policy, an input, its output, and the sanitizers that have no such option.
const MAPPINGS = [
  [{}, '<b title="a" onclick="m"><i>x</i></b>', '<b title="a">x</b>'],
  [{}, '<a href="https://a.invalid/">x</a>', '<a href="https://a.invalid/">x</a>'],
  [{}, '<a href="tel:1">x</a><a href="x1:m">y</a>', "<a>x</a><a>y</a>", "xss"],
  [{ schemes: ["a+b"] }, '<a href="a+b:1">x</a>', '<a href="a+b:1">x</a>', "xss"],
  [{}, '<b data-a="b">x<!--c--></b>', "<b>x</b>"],
  [{ attributePrefixes: ["data-"] }, '<b data-a="b">x</b>', '<b data-a="b">x</b>'],
  [{ comments: true }, "<b>x<!--c--></b>", "<b>x<!--c--></b>", "sanitize-html xss"],
  [{ removeWithContent: ["i"] }, "<b><i>x</i><u>y</u></b>", "<b>y</b>"],
  [{ disallowed: "remove" }, "<b>x<i>y</i></b>", "<b>x</b>"],
  [{ disallowed: "escape" }, "<i>x</i>", "&lt;i&gt;x&lt;/i&gt;", "dompurify"],
  [{}, "<svg></svg>", "<svg></svg>"],
  [{ svg: false }, "<svg></svg>", ""],
];
const mappingsOf = (kind) => MAPPINGS.filter((row) => !row[3]?.split(" ").includes(kind));

for (const kind of ["dompurify", "sanitize-html", "xss"]) {
  test(`${kind} follows the policy, from a project that lacks it`, async () => {
    const sanitize = await operationOf(SANITIZE, kind, "", folder());
    for (const [changes, html, expected] of mappingsOf(kind))
      assert.equal([sanitize(html, JSON.stringify(policyWith(changes)))].flat()[0], expected);
  });
}

const python = path.join(root, ".toolchain/turbohtml/bin/python");

const example = path.join(root, "examples/turbohtml-sanitizer.py");
const needsTurbohtml = { skip: !fs.existsSync(python) && "turbohtml is not installed" };

test("the example drives turbohtml", needsTurbohtml, () => {
  const requests = MAPPINGS.map(([changes, source]) => ({
    operation: "sanitize",
    source,
    policy: policyWith(changes),
  }));
  const input = [{ operation: "parse", source: "" }, ...requests]
    .map((each) => `${JSON.stringify(each)}\n`)
    .join("");
  const { stdout } = spawnSync(python, [example], {
    input,
    encoding: "utf8",
  });
  const [parsed, ...replies] = parseLines(stdout);
  assert.equal(parsed.status, "unsupported");
  assert.deepEqual(
    replies.map(({ sanitized }) => sanitized),
    MAPPINGS.map((row) => row[2]),
  );
});

/** Runs a campaign that must find nothing, and returns its notes. */
async function assertJudged(adapter, changes) {
  const cwd = folder({ "policy.json": JSON.stringify(policyWith(changes)) });
  const args = [
    "--policy=policy.json",
    "--seed=1",
    "--iterations=2000",
    "--jobs=1",
    "--no-browser",
    "--out=out",
  ];
  const { status, stderr } = await cli(["fuzz-sanitizer", adapter, ...args], { cwd });
  assert.equal(status, 0, stderr);
  const { judged, notes } = readJson(cwd, "out/campaign-summary.json");
  assert.ok(judged.mutation > 1900 && judged.policy > 1900 && judged.url > 1900);
  return notes;
}

test(
  "a campaign judges turbohtml, and finds nothing under a modest policy",
  needsTurbohtml,
  async () => {
    await assertJudged(`--adapter=turbohtml=cmd:"${python}" "${example}"`, {});
  },
);

test("ammonia gets the policy's tags, attributes and word on relative URLs", async () => {
  const note = "note keeps a relative URL that looks like a script URL";
  assert.ok((await assertJudged("--adapters=ammonia", {}))[note] > 0);
  assert.equal(
    (await assertJudged("--adapters=ammonia", { relativeUrls: false }))?.[note],
    undefined,
  );
});

test("DOMPurify shows the tree that it judged", async () => {
  const sanitize = await operationOf(SANITIZE, "dompurify");
  const [, tree] = sanitize("<svg title=a></svg><b>x<i>y", JSON.stringify(policyWith({})));
  assert.equal(spelled(tree), "ssvg|atitle|va|/|hb|tx|ty|/|");
});

test("DOMPurify's documents are freed, even those that it searches", async () => {
  v8.setFlagsFromString("--expose-gc");
  const collect = vm.runInNewContext("gc");
  const sanitize = await operationOf(SANITIZE, "dompurify");
  const policy = JSON.stringify(policyWith({ tags: ["b", "selectedcontent"] }));
  const heapAfter = async (calls) => {
    for (let call = 0; call < calls; call++) sanitize("<b>x</b>", policy);
    await new Promise(setImmediate); // A weak reference holds until a turn of the event loop.
    collect();
    return process.memoryUsage().heapUsed;
  };
  const before = await heapAfter(20);
  // A document that stays costs 40 kB.
  assert.ok((await heapAfter(200)) - before < 3e6);
});

test("the project's install comes first, and one that does not load says what it asks for", async () => {
  const project = folder({
    "node_modules/xss/package.json": '{"name":"xss","version":"9.0.0","engines":{"node":">=99"}}',
    "node_modules/xss/index.js": "future();",
    "other/package.json": '{"name":"xss","version":"9.0.0","engines":{"node":">=1"}}',
    "other/index.js": "throw new Error('a bad setting');",
  });
  assert.match(
    await loadTool("xss", "", project),
    /^xss 9.0.0 asks for Node >=99, and does not load/,
  );
  assert.equal(await loadTool("xss", path.join(project, "other"), ""), "a bad setting");
  assert.match(await loadTool("dompurify", project, ""), /there is no dompurify at/);
});

test("a module needs only `sanitize`, and must return a string", async () => {
  const project = folder({
    "a.mjs": "export const sanitize = async (html, policy) => html ? html + policy.tags.pop() : 1;",
  });
  const sanitize = await operationOf(SANITIZE, "module", path.join(project, "a.mjs"));
  const policy = JSON.stringify(policyWith({}));
  assert.deepEqual([await sanitize("1", policy), await sanitize("2", policy)], ["1svg", "2svg"]);
  assert.match((await sanitize("", policy)).message, /must return a string/);
});

const TREES = [
  ["a<b c=d>e</b><!--f-->", "ta|hb|ac|vd|te|/|cf|"],
  ["<svg xlink:href=a xmlns=b><clippath>", "ssvg|axlink:href|va|axmlns|vb|sclipPath|/|/|"],
  ["<td><template><td></template>", "htemplate|htd|/|/|"],
  ["<noscript><b></noscript>", "hnoscript|t<b>|/|"],
  ["<form><input name=firstChild>", "hform|hinput|aname|vfirstChild|/|/|"],
];

test("parse5 reads a div's content, with scripting on, at any depth", async () => {
  const outline = await operationOf(OUTLINE, "parse5");
  for (const [html, tree] of TREES) assert.equal(spelled(outline(html)), tree);
  assert.equal(
    spelled(outline("<span>".repeat(20_000))),
    "hspan|".repeat(20_000) + "/|".repeat(20_000),
  );
});

test(
  "Chromium gives the same trees, caps depth, and runs and loads nothing",
  needsChromium,
  async (t) => {
    let requests = 0;
    const server = http.createServer((_, response) => response.end(String(++requests)));
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close());
    const ask = await startBrowser(t);
    // Were the handler to run, no later tree could be written.
    const image = `<img src=http://127.0.0.1:${server.address().port}/ onerror="Array.prototype.pop=null">`;
    await ask([image, `<noscript></noscript>${image}`]);
    const [deep] = await ask([`${"<div>".repeat(520)}<template><b>`]);
    assert.match(spelled(deep), /htemplate\|\/\|hb\|/);
    assert.deepEqual(
      (await ask(TREES.map(([html]) => html))).map(spelled),
      TREES.map(([, tree]) => tree),
    );
    assert.equal(requests, 0);
  },
);

async function startBrowser(t) {
  const socketPath = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "css-fuzzer-")), "socket");
  const child = spawn(process.execPath, [
    path.join(root, "js/browser/main.cjs"),
    socketPath,
    chromium,
    "1",
  ]);
  t.after(() => child.stdin.end());
  await until(() => fs.existsSync(socketPath));
  const socket = net.connect(socketPath);
  const lines = readline.createInterface(socket)[Symbol.asyncIterator]();
  return async (fragments) => {
    socket.write(`${JSON.stringify({ fragments })}\n`);
    return JSON.parse((await lines.next()).value).answers;
  };
}
