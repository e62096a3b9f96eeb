import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { folder, root, until } from "./support/cli.js";

test("a request whose sender has died is not started over for its successor", async (t) => {
  const server = path.join(root, "js/browser/main.cjs");
  // A page that counts its runs, and ends each only once the file `go` is there.
  const cwd = folder({
    "page.cjs": `const fs = require("node:fs");
      let runs = 0;
      require(${JSON.stringify(path.join(root, "js/browser/chromium.cjs"))}).Chromium.prototype.run =
        async () => {
          const run = ++runs;
          fs.writeFileSync("asked", "");
          while (!fs.existsSync("go")) await new Promise((resume) => setTimeout(resume, 10));
          return [run];
        };`,
    "service/.keep": "",
  });
  const child = spawn(process.execPath, ["-r", "./page.cjs", server, "service/s", "", "1"], {
    cwd,
  });
  t.after(() => child.stdin.end());
  await until(() => fs.existsSync(path.join(cwd, "service/s")));
  const send = (request) => {
    const socket = net.connect(path.join(cwd, "service/s"));
    socket.write(`${JSON.stringify(request)}\n`);
    return socket;
  };
  async function answerOn(socket) {
    const [line] = await once(socket, "data");
    socket.destroy();
    return JSON.parse(line).answers;
  }

  const dying = send({ trials: [{}] });
  await until(() => fs.existsSync(path.join(cwd, "asked")));
  // The service ends its side once it has seen this one end.
  await once(dying.end().resume(), "close");
  fs.writeFileSync(path.join(cwd, "go"), "");
  assert.deepEqual(await answerOn(send({ trials: [{}] })), [1]);
  assert.deepEqual(await answerOn(send({ trials: [{}] })), [2]);
});
