import { once } from "node:events";
import http from "node:http";
import { readJson, root } from "./cli.js";

export const { required } = readJson(root, "data/spec-policy.json");

/** Serves on loopback until the test ends. `answer(path)` gives HTML, a status, or nothing to hang. */
export async function serve(t, answer) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    const reply = answer(request.url, requests.filter((url) => url === request.url).length);
    if (typeof reply === "number") response.writeHead(reply).end();
    else if (reply !== undefined) response.end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

export const indexOf = (slugs) =>
  slugs
    .map((slug, at) => `<li><a href="./${slug}${at % 2 ? "/" : ""}">${slug}</a> 2026-07-01`)
    .join("");

/** A page in the form of today's rendered drafts. */
export const pageOf = (slug) => `<!doctype html><div class="example">Take this: a rule.
  <pre class="lang-css highlight"><c- f>.${slug}</c-> <c- p>{</c-> &amp; &gt; <c- k>b</c-> { top: 0 } }</pre></div>
  <div class="issue"><pre>.undecided { top: 0 }</pre></div>`;

/** A site with every required spec. */
export const completeSite = (url) =>
  url === "/" ? indexOf(required) : pageOf(url.replaceAll("/", ""));
