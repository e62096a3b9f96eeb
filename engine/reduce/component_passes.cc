// Passes over the component values of preludes and values, at every depth of brackets.
#include <algorithm>

#include "engine/reduce/pass.h"

namespace fuzzer::reduce {
namespace {

using css::Range;

// Every prelude and value, and the inside of every bracket in them, outer ones first.
std::vector<Range> sequences(const css::Tree& tree) {
  std::vector<Range> found;
  found.reserve(tree.items().size());
  for (const css::Item& item : tree.items()) found.push_back(item.head);
  for (size_t index = 0; index < found.size(); ++index) {
    const Range range = found[index];
    for (uint32_t at = range.begin; at < range.end; at = tree.after(at)) {
      if (tree[at].isOpener()) found.push_back(tree.inside(at));
    }
  }
  return found;
}

Range wholeComponent(const css::Tree& tree, uint32_t token) { return {token, tree.after(token)}; }

}  // namespace

void deleteListItems(const css::Tree& tree, Edits& edits) {
  for (const Range sequence : sequences(tree)) {
    const std::vector<Range> parts = tree.splitAtCommas(tree.trimmed(sequence));
    if (parts.size() < 2) continue;
    forEachRun(parts.size(), [&](size_t begin, size_t end) {
      // The run takes one comma with it: the one after it, or else the one before.
      edits.add().erase(end < parts.size() ? Range{parts[begin].begin, tree.skipTrivia(parts[end])}
                                           : Range{parts[begin - 1].end, parts.back().end});
    });
  }
}

void deleteComponents(const css::Tree& tree, Edits& edits) {
  for (const Range sequence : sequences(tree)) {
    const std::vector<uint32_t> parts = tree.components(sequence);
    const auto erase = [&](size_t begin, size_t end) {
      edits.add().erase({parts[begin], tree.after(parts[end - 1])});
    };
    if (parts.size() > 1) erase(0, parts.size());
    forEachRun(parts.size(), erase);
    // Neighbours that stand or fall together, such as `:` `hover`, or `and` `(a)`.
    for (const size_t length : {3, 2}) {
      for (size_t begin = 0; begin + length <= parts.size(); ++begin) erase(begin, begin + length);
    }
  }
}

void unwrapBrackets(const css::Tree& tree, Edits& edits) {
  const std::vector<Range> all = sequences(tree);
  // The sequences of the items themselves come first, and have no brackets around them.
  for (size_t index = tree.items().size(); index < all.size(); ++index) {
    const uint32_t opener = all[index].begin - 1;
    const Range whole = wholeComponent(tree, opener);
    edits.add().keepOnly(whole, all[index]);
    // `:not(a)` loses its colon too.
    uint32_t colons = opener;
    while (colons > 0 && tree[colons - 1].kind == css::TokenKind::kColon) --colons;
    if (colons < opener) edits.add().keepOnly({colons, whole.end}, all[index]);
  }
}

void replaceComponents(const css::Tree& tree, Edits& edits) {
  for (const Range sequence : sequences(tree)) {
    const std::vector<uint32_t> parts = tree.components(sequence);
    if (parts.size() > 1) {
      edits.add().replace(tree.trimmed(sequence), "a");
      edits.add().replace(tree.trimmed(sequence), "0");
    }
    for (const uint32_t part : parts) {
      if (!tree[part].isOpener()) continue;
      for (const std::string_view simple : {"a", "0", "(a)", "a()", "1%", "1px", "red"}) {
        edits.add().replace(wholeComponent(tree, part), simple);
      }
    }
  }
}

}  // namespace fuzzer::reduce
