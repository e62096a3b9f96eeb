// Keyed hashes and age encryption for a private run. The first line is {secret, recipients}; each
// later one is {hash: [text…]} or {seal: text}. Each is answered with one line.
"use strict";

const { createHmac } = require("node:crypto");
const { createInterface } = require("node:readline");
const { sendAnswer } = require("./answer.cjs");

// Ctrl-C reaches us too, and the run still has its findings to seal.
process.on("SIGINT", () => {});
process.on("SIGHUP", () => {});

async function serve() {
  const { Encrypter, armor } = await import("age-encryption");
  const encrypter = new Encrypter();
  let key = "";
  /** @param {{ secret?: string, recipients?: string[], hash?: string[], seal?: string }} request */
  async function answer({ secret, recipients = [], hash = [], seal }) {
    key = secret ?? key;
    for (const recipient of recipients) encrypter.addRecipient(recipient);
    if (seal !== undefined) return { sealed: armor.encode(await encrypter.encrypt(seal)) };
    return { hashes: hash.map((text) => createHmac("sha256", key).update(text).digest("hex")) };
  }
  for await (const line of createInterface({ input: process.stdin })) {
    sendAnswer(await answer(JSON.parse(line)).catch(() => ({ failed: true })));
  }
}

void serve();
