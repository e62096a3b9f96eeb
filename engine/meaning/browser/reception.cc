#include "engine/meaning/browser/reception.h"

#include "engine/base/text.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::TokenKind;

// The same tokens without comments, needless escapes, capitals in function names and units, or
// unusual whitespace. Whatever Chromium supports in this spelling, it supports in any.
std::string plainlySpelled(std::string_view source) {
  const css::Tree tree(source);
  std::string out;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const css::Token& token = tree[at];
    const std::string value = tree.value(at);
    const bool isPlainName = !value.empty() && cssName(value) == value &&
                             (isLetter(value[0]) || value.starts_with("--"));
    if (token.kind == TokenKind::kWhitespace) {
      out += ' ';
    } else if (token.kind == TokenKind::kComment) {
      // Without it, its neighbours could run together.
      const bool isBetweenTokens =
          at > 0 && at + 1 < tree.size() && !tree[at - 1].isTrivia() && !tree[at + 1].isTrivia();
      if (isBetweenTokens) out += "/**/";
    } else if (token.kind == TokenKind::kString) {
      out += cssString(value);
    } else if (isPlainName && token.kind == TokenKind::kIdent) {
      out += value;
    } else if (isPlainName && !tree.isDashed(at) &&
               (token.kind == TokenKind::kFunction || token.kind == TokenKind::kAtKeyword)) {
      out += lowercase(tree.plainText(at));
    } else {
      out += tree.text(at);
    }
  }
  return out;
}

}  // namespace

Reception receptionOf(const Sheet& sheet, Chromium& chromium) {
  if (sheet.isTooDeep()) return Reception::kUnsupported;
  Reception reception = Reception::kKept;
  for (const Part& part : sheet.parts) {
    // Every browser recovers from errors alike, so no feature would have saved this.
    if (part.role == Role::kJunk) return Reception::kRefused;
    // A @supports test that fails is understood all the same.
    if (!part.isKept || (part.isPartial && part.name != "supports"))
      reception = Reception::kUnsupported;
  }
  if (reception == Reception::kKept) return reception;
  const std::string text = plainlySpelled(sheet.tree.source());
  Sheet plain(text, chromium);
  plain.readAnswers();
  if (plain.size() != sheet.size()) return reception;
  for (uint32_t index = 0; index < sheet.size(); ++index) {
    if (plain.parts[index].isLive && !sheet.parts[index].isKept) return Reception::kRefused;
  }
  return reception;
}

}  // namespace fuzzer::meaning::browser
