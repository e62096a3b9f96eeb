#include "engine/generate/mutate.h"

#include <array>
#include <functional>
#include <optional>

#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/generate/respell.h"
#include "engine/generate/twist.h"

namespace fuzzer {
namespace {

using css::Item;
using css::ItemKind;
using css::Range;
using css::Tree;
using Mutant = std::optional<std::string>;

constexpr size_t kMaxPieceBytes = 1000;
constexpr size_t kDeclarationsInAPiece = 4;
constexpr size_t kMaxPieceDepth = 8;

struct Materials {
  const Tree& parent;
  const Tree& donor;
  std::span<const std::string> words;
  Random& random;

  template <class Fits>
  const Item* pickItem(const Tree& tree, Fits fits) const {
    const Item* picked = nullptr;
    for (size_t seen = 0; const Item& item : tree.items()) {
      if (fits(item) && random.below(++seen) == 0) picked = &item;
    }
    return picked;
  }

  // The first token of a component value in a prelude or a value, at any depth.
  template <class Fits>
  std::optional<uint32_t> pickComponent(const Tree& tree, Fits fits) const {
    std::optional<uint32_t> picked;
    for (size_t seen = 0; const Item& item : tree.items()) {
      for (uint32_t at = item.head.begin; at < item.head.end; ++at) {
        if (!tree[at].isTrivia() && !tree[at].isCloser() && fits(at) && random.below(++seen) == 0)
          picked = at;
      }
    }
    return picked;
  }

  std::string with(Range replaced, std::string_view text) const {
    return cat(parent.text({0, replaced.begin}), text, parent.text({replaced.end, parent.size()}));
  }
};

bool isAnything(const auto& /*part*/) { return true; }
bool isDeclaration(const Item& item) { return item.kind == ItemKind::kDeclaration; }

std::string wholeText(const Tree& tree, const Item& item) {
  const std::string_view text = trim(tree.text(item.tokens));
  return cat(text, item.hasBlock() || text.ends_with(';') ? "" : ";");
}

Mutant insertItem(const Materials& from) {
  const Item* place = from.pickItem(from.parent, isAnything<Item>);
  if (place == nullptr) return std::nullopt;
  const Tree& source = from.random.percent(20) ? from.parent : from.donor;
  const Item* item = from.pickItem(source, [&](const Item& each) {
    return place->parent != css::kNone || !isDeclaration(each);
  });
  if (item == nullptr) return std::nullopt;
  const std::string own = wholeText(from.parent, *place);
  const std::string added = wholeText(source, *item);
  return from.with(place->tokens, from.random.percent(50) ? added + own : own + added);
}

Mutant deleteItem(const Materials& from) {
  const Item* item = from.pickItem(from.parent, isAnything<Item>);
  return item != nullptr ? Mutant(from.with(item->tokens, "")) : std::nullopt;
}

Mutant wrapItem(const Materials& from) {
  const Item* item = from.pickItem(from.parent, isAnything<Item>);
  const Item* wrapper = from.pickItem(from.donor, std::mem_fn(&Item::hasBlock));
  if (item == nullptr || wrapper == nullptr) return std::nullopt;
  return from.with(item->tokens, cat(from.donor.text(wrapper->ownTokens()), '{',
                                     from.parent.text(item->tokens), '}'));
}

// A prelude, or a value, for another of the same kind.
Mutant replaceHead(const Materials& from) {
  const Item* item = from.pickItem(from.parent, isAnything<Item>);
  if (item == nullptr) return std::nullopt;
  const Item* other =
      from.pickItem(from.donor, [&](const Item& each) { return each.kind == item->kind; });
  if (other == nullptr) return std::nullopt;
  return isDeclaration(*item) ? from.with(item->head, from.donor.text(other->head))
                              : from.with(item->ownTokens(), from.donor.text(other->ownTokens()));
}

Mutant spliceComponent(const Materials& from) {
  const auto at = from.pickComponent(from.parent, isAnything<uint32_t>);
  if (!at) return std::nullopt;
  const css::Token& own = from.parent[*at];
  const auto other = from.pickComponent(from.donor, [&](uint32_t each) {
    const css::Token& token = from.donor[each];
    return token.kind == own.kind || token.kind == css::TokenKind::kFunction ||
           (token.isNumeric() && own.isNumeric());
  });
  if (!other) return std::nullopt;
  const std::string_view text = from.donor.text({*other, from.donor.after(*other)});
  if (from.random.percent(70)) return from.with({*at, from.parent.after(*at)}, text);
  return from.with({*at, *at}, cat(text, from.random.percent(70) ? " " : ","));
}

Mutant deleteComponent(const Materials& from) {
  const auto at = from.pickComponent(from.parent, isAnything<uint32_t>);
  return at ? Mutant(from.with({*at, from.parent.after(*at)}, "")) : std::nullopt;
}

Mutant insertWord(const Materials& from) {
  const auto at = from.pickComponent(from.parent, isAnything<uint32_t>);
  if (!at || from.words.empty()) return std::nullopt;
  const std::string& word = from.random.pick(from.words);
  if (from.random.percent(50)) return from.with({*at, *at + 1}, word);
  return from.with({*at, *at}, cat(word, from.random.percent(50) ? " " : ""));
}

Mutant twistSpelling(const Materials& from) {
  return from.random.percent(70) ? twist(from.parent, from.random)
                                 : respell(from.parent, from.random);
}

}  // namespace

std::string mutate(std::string_view parent, std::string_view donor,
                   std::span<const std::string> words, Random& random) {
  // More often listed is more often chosen.
  static constexpr std::array kMutations = {
      insertItem,      insertItem,      deleteItem,      wrapItem,        replaceHead,
      spliceComponent, spliceComponent, spliceComponent, deleteComponent, insertWord,
      insertWord,      insertWord,      twistSpelling,   twistSpelling};
  const Tree parentTree(parent);
  const Tree donorTree(donor);
  for (;;) {
    if (Mutant mutant = random.pick(kMutations)({parentTree, donorTree, words, random}))
      return std::move(*mutant);
  }
}

std::vector<std::string> cutIntoPieces(std::string_view source) {
  const Tree tree(source);
  const std::vector<Item>& items = tree.items();
  std::vector<std::string> pieces;
  for (uint32_t index = 0; index < items.size();) {
    const Item& first = items[index];
    if (first.hasBlock() && first.next > index + 1) {
      ++index;
      continue;
    }
    std::string piece;
    for (size_t count = 0; count < kDeclarationsInAPiece && index < items.size() &&
                           (count == 0 || (isDeclaration(first) && isDeclaration(items[index]) &&
                                           items[index].parent == first.parent));
         ++count) {
      piece += wholeText(tree, items[index++]);
    }
    uint32_t outer = first.parent;
    for (size_t depth = 0; outer != css::kNone && depth < kMaxPieceDepth;
         ++depth, outer = items[outer].parent) {
      const std::string_view prelude = trim(tree.text(items[outer].ownTokens()));
      if (prelude.size() + piece.size() > kMaxPieceBytes) break;
      piece = cat(prelude, '{', piece, '}');
    }
    if (outer == css::kNone && piece.size() <= kMaxPieceBytes) pieces.push_back(piece + '\n');
  }
  return pieces;
}

}  // namespace fuzzer
