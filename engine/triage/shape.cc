#include "engine/triage/shape.h"

#include <algorithm>

#include "engine/base/text.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;

// Matches a sequence against a pattern in which gaps stand for any run. Going back only to the
// last gap is enough, so the time is at most the product of the lengths.
template <class Pattern, class Sequence, class IsGap, class Matches>
bool matchesWithGaps(const Pattern& pattern, const Sequence& sequence, IsGap isGap,
                     Matches matches) {
  size_t at = 0;
  size_t afterGap = 0;
  size_t gapEnd = 0;
  for (size_t next = 0; next < sequence.size();) {
    if (at < pattern.size() && isGap(pattern[at])) {
      afterGap = ++at;
      gapEnd = next;
    } else if (at < pattern.size() && matches(pattern[at], sequence[next])) {
      ++at;
      ++next;
    } else if (afterGap > 0) {
      at = afterGap;
      next = ++gapEnd;
    } else {
      return false;
    }
  }
  return std::all_of(pattern.begin() + at, pattern.end(), isGap);
}

bool matchesWord(const css::Tree& tree, std::string_view word, uint32_t token) {
  if (word == "<any>") return true;
  if (word == "<ident>") return tree[token].kind == kIdent;
  if (word == "<percentage>") return tree[token].kind == kPercentage;
  const std::string spelling = lowercase(tree.plainText(token));
  return word == "*" ? spelling == word : matchesGlob(lowercase(word), spelling);
}

bool matchesPattern(const css::Tree& tree, std::string_view pattern,
                    const std::vector<uint32_t>& tokens) {
  const std::string whole =
      cat(pattern.starts_with("^ ") ? cat(pattern.substr(2)) : cat("... ", pattern), " ...");
  return matchesWithGaps(
      split(whole, " "), tokens, [](std::string_view word) { return word == "..."; },
      [&](std::string_view word, uint32_t token) { return matchesWord(tree, word, token); });
}

}  // namespace

bool matchesGlob(std::string_view glob, std::string_view text) {
  return matchesWithGaps(glob, text, [](char c) { return c == '*'; }, std::equal_to());
}

std::vector<uint32_t> Shape::find(const css::Tree& tree) const {
  std::vector<uint32_t> found;
  uint32_t insideUntil = inside.empty() ? css::kNone : 0;
  for (uint32_t index = 0; index < tree.items().size(); ++index) {
    const css::Item& item = tree.items()[index];
    if (index >= insideUntil) {
      if (tree.is(item.tokens.begin, kAtKeyword, inside)) insideUntil = item.next;
      continue;
    }
    std::vector<uint32_t> tokens;
    for (uint32_t at = item.tokens.begin; at < item.ownTokens().end; ++at) {
      if (!tree[at].isTrivia()) tokens.push_back(at);
    }
    const auto matches = [&](const std::string& pattern) {
      return matchesPattern(tree, pattern, tokens);
    };
    if (std::ranges::any_of(has, matches) && std::ranges::none_of(lacks, matches))
      found.push_back(index);
  }
  return found;
}

}  // namespace fuzzer
