#include <algorithm>

#include "engine/base/text.h"
#include "engine/meaning/tree_difference.h"
#include "engine/meaning/tree_difference_words.h"

namespace fuzzer::meaning {
namespace {

using css::Item;
using css::Tree;
using enum css::TokenKind;

bool holds(const Tree& tree, css::Range range, css::TokenKind kind) {
  for (uint32_t at = range.begin; at < range.end; ++at) {
    if (tree[at].kind == kind) return true;
  }
  return false;
}

std::string_view spaceAround(std::string_view text, size_t at) {
  size_t begin = at;
  while (begin > 0 && isSpace(text[begin - 1])) --begin;
  while (at < text.size() && isSpace(text[at])) ++at;
  return text.substr(begin, at - begin);
}

std::string changeOf(const Tree& first, const Tree& second, const Item* item, uint32_t offset) {
  const uint32_t token = tokenAt(first, offset);
  const std::string_view place = item != nullptr ? placeOf(first, *item, token) : "";
  // A first run that only lowercases an at-rule's name leaves every kind of change to the second.
  if (place == kInPrelude) {
    return cat("reformats ",
               first.is(item->tokens.begin, kAtKeyword, "import") ? "an @import" : place);
  }
  const std::string where = item != nullptr ? cat(" in ", place) : " between rules";
  const std::string_view was = spaceAround(first.source(), offset);
  const std::string_view is = spaceAround(second.source(), offset);
  if (was == is) return cat("respells ", nounOf(first, token), where);
  const bool movesLines = contains(was, "\n") || contains(is, "\n");
  if (item != nullptr) {
    // Formatters keep the rows of a grid, and take their own line breaks for rows.
    if (movesLines && lowercase(propertyOf(first, item)).starts_with("grid"))
      return "lays out a grid anew";
    if (holds(first, item->ownTokens(), kComment)) return cat("moves a comment", where);
    if (first.trimmed(item->head).empty()) return "changes the space in an empty value";
  }
  return cat(movesLines ? "breaks or indents lines anew" : "changes spacing", where);
}

}  // namespace

Difference instability(const Tree& first, const Tree& second) {
  const std::string_view was = first.source();
  const std::string_view is = second.source();
  const auto offset = static_cast<uint32_t>(std::ranges::mismatch(was, is).in1 - was.begin());
  const uint32_t token = tokenAt(first, offset);
  const Item* item = itemAt(first, offset);
  if (item != nullptr && token >= item->ownTokens().end) item = nullptr;
  const std::string symptom = cat(changeOf(first, second, item, offset), " on a second run");
  Evidence evidence{.property = propertyOf(first, item),
                    .before = excerpt(was, 0, static_cast<uint32_t>(was.size()), offset),
                    .after = excerpt(is, 0, static_cast<uint32_t>(is.size()), offset),
                    .offsets = {offset}};
  evidence.reason = cat("Formatting the output again changes it: `", evidence.before, "` becomes `",
                        evidence.after, "`.");
  return {symptom, std::move(evidence)};
}

}  // namespace fuzzer::meaning
