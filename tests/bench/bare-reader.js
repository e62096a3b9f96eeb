// Reads what a command must read, and no more: parses JSON files, or fetches and parses pages.
// Usage: node bare-reader.js FILE_OR_URL…
import { readFileSync } from "node:fs";

const pending = process.argv.slice(2).values();
async function work() {
  for (const place of pending) {
    if (place.startsWith("http:"))
      (await import("parse5")).parse(await (await fetch(place)).text());
    else JSON.parse(readFileSync(place, "utf8"));
  }
}
await Promise.all([work(), work(), work(), work()]);
