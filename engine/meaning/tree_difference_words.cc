#include "engine/meaning/tree_difference_words.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/meaning/normal_words.h"

namespace fuzzer::meaning {

using css::Item;
using css::ItemKind;
using css::Tree;
using enum css::TokenKind;

std::string_view nounOf(ItemKind kind) {
  switch (kind) {
    case ItemKind::kAtRule:
      return "an at-rule";
    case ItemKind::kQualifiedRule:
      return "a rule";
    case ItemKind::kDeclaration:
      return "a declaration";
    default:
      return "text that does not parse";
  }
}

std::string_view nounOf(const Tree& tree, uint32_t token) {
  if (token >= tree.size()) return "the end";
  if (tree[token].isNumeric()) return "a number";
  if (tree.is(token, kFunction, "url")) return "a url";
  switch (tree[token].kind) {
    case kIdent:
    case kFunction:
    case kAtKeyword:
      return "a name";
    case kHash:
      return "a hash";
    case kString:
    case kBadString:
      return "a string";
    case kUrl:
    case kBadUrl:
      return "a url";
    case kWhitespace:
      return "whitespace";
    case kComment:
      return "a comment";
    case kCdo:
    case kCdc:
      return "an HTML comment marker";
    case kColon:
      return "a colon";
    case kSemicolon:
      return "a semicolon";
    case kComma:
      return "a comma";
    case kDelim:
      return "an operator";
    default:
      return "a bracket";
  }
}

std::string_view placeOf(const Tree& tree, const Item& item, uint32_t token) {
  if (item.kind == ItemKind::kDeclaration) {
    const uint32_t first = tree.skipTrivia(item.head);
    if (token < item.head.begin) return "a declaration's name";
    return first < item.head.end && tree[first].kind == kOpenCurly ? "a braced value" : kInValue;
  }
  if (item.kind != ItemKind::kAtRule) return kInSelector;
  const std::string name = standardName(tree, item.tokens.begin);
  if (name == "custom-selector") return kInSelector;
  return name == "media" || name == "custom-media" ? kInMediaQuery : kInPrelude;
}

uint32_t tokenAt(const Tree& tree, uint32_t offset) {
  const auto found = std::ranges::upper_bound(tree.tokens(), offset, {}, &css::Token::end);
  return static_cast<uint32_t>(found - tree.tokens().begin());
}

const Item* itemAt(const Tree& tree, uint32_t offset) {
  const uint32_t token = tokenAt(tree, offset);
  const Item* innermost = nullptr;
  for (const Item& item : tree.items()) {
    if (item.tokens.begin > token) break;
    if (token < item.tokens.end) innermost = &item;
  }
  return innermost;
}

std::string excerpt(std::string_view source, uint32_t begin, uint32_t end, uint32_t focus) {
  constexpr uint32_t kReach = 40;
  focus = std::clamp(focus, begin, end);
  uint32_t from = focus - std::min(kReach, focus - begin);
  uint32_t to = std::min(end, focus + kReach);
  while (from > begin && isContinuationByte(source[from])) --from;
  while (to < end && isContinuationByte(source[to])) ++to;
  return cat(from > begin ? "…" : "", trim(source.substr(from, to - from)), to < end ? "…" : "");
}

std::string excerpt(const Tree& tree, const Item& item, uint32_t focus) {
  const css::Range own = item.ownTokens();
  return excerpt(tree.source(), tree.offset(own.begin), tree.offset(own.end), focus);
}

std::string propertyOf(const Tree& tree, const Item* item) {
  return item != nullptr && item->kind == ItemKind::kDeclaration ? tree.value(item->tokens.begin)
                                                                 : "";
}

}  // namespace fuzzer::meaning
