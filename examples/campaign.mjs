// A scripted campaign: prints the first five minimized cases that only lightningcss refuses.
import { fuzz } from "css-fuzzer";

const options = { noSpecCorpus: true, noFiles: true, minimize: true, iterations: 100_000 };
let shown = 0;
for await (const { source, results } of fuzz(options)) {
  const [first, second] = results.filter(({ status }) => status !== "accepted");
  if (first.parser !== "lightningcss" || second) continue;
  console.log(JSON.stringify(source), "→", JSON.stringify(first.message));
  if (++shown === 5) break;
}
