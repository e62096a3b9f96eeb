#include "engine/css/blank.h"

#include <algorithm>

namespace fuzzer::css {

using enum TokenKind;

std::string blankItems(const Tree& tree, const std::vector<uint32_t>& items, Blocks blocks) {
  std::string out(tree.source());
  for (const uint32_t index : items) {
    const Item* item = index < tree.items().size() ? &tree.items()[index] : nullptr;
    const bool keepsBlock = item != nullptr && item->hasBlock() && blocks == Blocks::kKept;
    Range range{tree.size(), tree.size()};
    if (item != nullptr) range = keepsBlock ? item->ownTokens() : item->tokens;
    const uint32_t start = tree.offset(range.begin);
    const bool hasPrelude = !range.empty();
    // With the comments and stray markup before it.
    while (range.begin > 0 &&
           (tree[range.begin - 1].isTrivia() || tree[range.begin - 1].kind == kCdo ||
            tree[range.begin - 1].kind == kCdc)) {
      --range.begin;
    }
    std::fill(out.begin() + tree.offset(range.begin), out.begin() + tree.offset(range.end), ' ');
    if (keepsBlock && hasPrelude) out[start] = 'a';
  }
  return out;
}

uint32_t itemAt(const Tree& tree, uint32_t offset) {
  const auto endOf = [&](const Item& item) { return tree.offset(item.ownTokens().end); };
  return std::ranges::upper_bound(tree.items(), offset, {}, endOf) - tree.items().begin();
}

}  // namespace fuzzer::css
