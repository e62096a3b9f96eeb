import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, cli, readJson, root, rows } from "./support/cli.js";

for (const [args, message] of [
  ["nonsense", /no command named nonsense/],
  ["generate extra", /extra/],
  ["generate --cuont 3", /generate has no option --cuont/],
  ["generate --count 1 --count=2", /--count is given twice/],
  ["fuzz --minimize --minimize", /--minimize is given twice/],
  ["fuzz --minimize=true", /--minimize takes no value/],
  ["fuzz --minimize yes", /yes/],
  ["fuzz --out --minimize", /--out needs a value/],
  ["generate --count", /--count needs a value/],
  ["generate --count 0", /--count must be a positive integer/],
  ["generate --count -1", /--count must be a positive integer/],
  ["generate --count 1.5", /--count must be a positive integer/],
  ["generate --count 99999999999999999999", /--count must be below/],
  ["generate --seed 0x10", /--seed must be a decimal integer/],
  ["generate --syntax scss", /--syntax must be css/],
  ["replay", /--file or --dir is required/],
  ["reduce", /--file is required/],
  ["compare a.css", /a path is missing .*compare --help/],
  ["replay --file gone.css", /gone\.css does not exist/],
  ["bench-adapters --adapters postcss,nope", /no adapter named nope; choose from postcss/],
]) {
  test(`refuses: ${args}`, () => assertRefused(args.split(" "), message));
}

test("every command has help with an example", async () => {
  const { stdout } = await cli(["--help"]);
  const commands = [...stdout.split("SUBCOMMANDS")[1].matchAll(/^ {2}([a-z-]+)\s/gm)]
    .map((match) => match[1])
    .filter((name) => name !== "css-fuzzer");
  assert.ok(commands.includes("fuzz"));
  for (const command of commands) {
    const help = await cli([command, "--help"]);
    assert.equal(help.status, 0);
    assert.match(help.stdout, new RegExp(`Example:\\s+css-fuzzer ${command}`));
  }
});

test("--version is the package's", async () => {
  assert.equal((await cli(["--version"])).stdout, `${readJson(root, "package.json").version}\n`);
});

test("a case's own seed prints it again, and neighbouring seeds share no case", async () => {
  const generate = (seed, count) =>
    rows(["generate", "--", "--no-spec-corpus", "--seed", seed, `--count=${count}`]);
  const [one, two] = await Promise.all([generate(1, 200), generate(2, 200)]);
  assert.deepEqual(Object.keys(one[0]), ["id", "seed", "syntax", "source", "tags", "specRefs"]);
  assert.match(one[0].id, /^css-1-[0-9a-f]{10}$/);
  assert.equal(new Set([...one, ...two].map((row) => row.seed)).size, 400);
  assert.deepEqual(await generate(one[57].seed, 1), [one[57]]);
  for (const seed of ["-5", "0", "123456789012345678901234567890"]) {
    assert.equal((await generate(seed, 1))[0].seed, seed);
  }
  const { stdout } = await cli(["generate", "--no-spec-corpus"]);
  assert.equal(stdout, `/* ${one[0].id} ${one[0].tags.join(",")} */\n${one[0].source}\n`);
});
