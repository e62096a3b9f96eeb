// An adapter of your own. This "parser" only counts braces, and forgets that comments can hold them:
//   css-fuzzer fuzz --no-spec-corpus --minimize --iterations 2000 \
//     --adapter braces=./examples/brace-counter.mjs --adapters braces,postcss
export const version = "1.0.0";

/** @param {string} css */
export function parse(css) {
  let depth = 0;
  for (const character of css) {
    if (character === "{") depth++;
    if (character === "}" && --depth < 0) throw new SyntaxError("Unexpected }");
  }
  if (depth > 0) throw new SyntaxError("Unclosed block");
}
