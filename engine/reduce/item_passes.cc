// Passes over rules and declarations.
#include <deque>

#include "engine/reduce/pass.h"

namespace fuzzer::reduce {

using css::Item;
using css::ItemKind;
using css::kNone;
using css::Range;

void deleteItems(const css::Tree& tree, Edits& edits) {
  // Outer blocks first.
  for (std::deque<uint32_t> parents{kNone}; !parents.empty(); parents.pop_front()) {
    const std::vector<uint32_t> siblings = tree.children(parents.front());
    forEachRun(siblings.size(), [&](size_t begin, size_t end) {
      Range run{tree.items()[siblings[begin]].tokens.begin,
                tree.items()[siblings[end - 1]].tokens.end};
      while (run.end < tree.size() && tree[run.end].kind == css::TokenKind::kWhitespace) ++run.end;
      edits.add().erase(run);
    });
    for (const uint32_t sibling : siblings) {
      if (tree.items()[sibling].hasBlock()) parents.push_back(sibling);
    }
  }
}

void hoistItems(const css::Tree& tree, Edits& edits) {
  const std::vector<Item>& items = tree.items();
  for (const Item& item : items) {
    if (item.hasBlock()) edits.add().keepOnly(item.tokens, tree.inside(item.block));
  }
  for (const Item& item : items) {
    if (item.parent != kNone && item.kind != ItemKind::kDeclaration) {
      edits.add().keepOnly(tree.all(), item.tokens);
    }
  }
}

void simplifyItems(const css::Tree& tree, Edits& edits) {
  for (const Item& item : tree.items()) {
    if (item.hasBlock()) {
      edits.add().erase(tree.inside(item.block));
      edits.add().replace({item.tokens.begin, item.block}, "a");
      edits.add().replace(tree.inside(item.block), "a:a");
      if (item.kind == ItemKind::kAtRule) edits.add().erase(item.head);
    } else if (item.kind == ItemKind::kDeclaration) {
      edits.add().replace(item.tokens, "a:a;");
      edits.add().replace({item.tokens.begin, item.head.begin}, "a:");
      edits.add().replace(item.head, "a");
      if (item.isImportant) edits.add().replace({item.head.end, item.tokens.end}, ";");
    } else if (item.kind == ItemKind::kAtRule) {
      edits.add().replace(item.tokens, "a{}");
    }
  }
}

}  // namespace fuzzer::reduce
