#include "engine/hunt/traits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/random.h"
#include "engine/base/text.h"

namespace fuzzer::hunt {
namespace {

using enum css::TokenKind;

uint32_t mix(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>(Random(uint64_t{a} << 32 | b).next());
}

uint32_t hashOfName(const css::Tree& tree, uint32_t at) {
  if (tree.isDashed(at)) return 1;
  uint32_t hash = 0;
  for (const char c :
       tree.source().substr(tree[at].valueBegin, tree[at].valueEnd - tree[at].valueBegin))
    hash = hash * 31 + toLower(c);
  return hash;
}

uint32_t classOfNumber(double number) {
  if (number <= 0) return number < 0 ? 0 : 1;
  if (number >= 1e6) return 2;
  return number == std::floor(number) ? 3 : 4;
}

// What kind of token it is, without the author's choices.
uint32_t shapeOf(const css::Tree& tree, uint32_t at) {
  const css::Token& token = tree[at];
  uint32_t detail = 0;
  if (token.kind == kDelim) detail = static_cast<uint8_t>(tree.text(at).front());
  if (token.isNumeric()) detail = classOfNumber(tree.number(at));
  return detail << 8 | static_cast<uint32_t>(token.kind);
}

uint32_t wordOf(const css::Tree& tree, uint32_t at, bool isSelector) {
  const css::TokenKind kind = tree[at].kind;
  const bool isKeyword = kind == kIdent && !tree[at].isEscaped &&
                         (!isSelector || (at > 0 && tree[at - 1].kind == kColon));
  return isKeyword || kind == kFunction ? mix(shapeOf(tree, at), hashOfName(tree, at))
                                        : shapeOf(tree, at);
}

uint32_t spellingOf(const css::Tree& tree, uint32_t at) {
  const css::Token& token = tree[at];
  const std::string_view text = tree.text(at);
  const bool isFree =
      token.isEscaped || token.kind == kComment || token.kind == kString || token.kind == kUrl;
  const size_t mark = isFree && text.size() > 2
                          ? text.substr(0, text.size() - 1)
                                .find_first_of("(){}[];:,'\"!@#+ \n", token.kind == kUrl ? 4 : 1)
                          : std::string_view::npos;
  uint32_t detail = mark == std::string_view::npos ? 0 : text[mark];
  if (token.isNumeric() || token.kind == kDelim) detail = isDigit(text.front()) ? 0 : text.front();
  if (token.kind == kWhitespace) detail = contains(text, "\n") ? 1 : 0;
  return detail << 8 | (token.isEscaped ? 128 : 0) | (hasUppercase(text) ? 64 : 0) |
         static_cast<uint32_t>(token.kind);
}

// A declaration's property, or a rule's at-keyword. Style rules have none.
uint32_t nameOfItem(const css::Tree& tree, const css::Item& item) {
  return item.kind == css::ItemKind::kQualifiedRule || item.tokens.empty()
             ? 0
             : hashOfName(tree, item.tokens.begin);
}

Traits finished(Traits traits) {
  std::ranges::sort(traits);
  traits.erase(std::ranges::unique(traits).begin(), traits.end());
  return traits;
}

}  // namespace

Traits pathTraits(const css::Tree& tree) {
  Traits traits;
  uint32_t previousName = 0;
  std::vector<uint32_t> openers;
  for (const css::Item& item : tree.items()) {
    const uint32_t name = nameOfItem(tree, item);
    const uint32_t parent =
        item.parent == css::kNone ? 2 : nameOfItem(tree, tree.items()[item.parent]);
    traits.push_back(mix(parent, name));
    traits.push_back(mix(~std::exchange(previousName, name), name));
    const bool isSelector = item.kind == css::ItemKind::kQualifiedRule;
    openers.assign(1, name);
    uint32_t before = 0;
    for (uint32_t at = item.head.begin; at < item.head.end; ++at) {
      if (tree[at].isCloser() && openers.size() > 1) openers.pop_back();
      if (tree[at].isTrivia() || tree[at].isCloser() || tree[at].kind == kColon) continue;
      const uint32_t word = wordOf(tree, at, isSelector);
      traits.push_back(mix(openers.back(), word));
      // Parsers of preludes go wrong on what follows what.
      if (item.kind != css::ItemKind::kDeclaration)
        traits.push_back(mix(mix(name, std::exchange(before, word)), word));
      if (tree[at].isOpener())
        openers.push_back(tree[at].kind == kFunction ? word : mix(name, word));
    }
  }
  return finished(std::move(traits));
}

Traits spellingTraits(const css::Tree& tree) {
  Traits traits;
  for (const css::Item& item : tree.items()) {
    const bool isProperty =
        item.kind == css::ItemKind::kDeclaration && !tree.isDashed(item.tokens.begin);
    const uint32_t place = isProperty ? 2 : nameOfItem(tree, item);
    uint32_t first = 0;
    uint32_t second = 0;
    for (uint32_t at = item.tokens.begin; at < item.ownTokens().end; ++at) {
      const uint32_t third = spellingOf(tree, at);
      traits.push_back(mix(mix(place, second), third));
      traits.push_back(mix(mix(mix(place, first), second), third));
      first = std::exchange(second, third);
    }
  }
  return finished(std::move(traits));
}

Traits editTraits(const css::Tree& input, const css::Tree& output) {
  const Traits before = pathTraits(input);
  const Traits after = pathTraits(output);
  Traits added;
  std::ranges::set_difference(after, before, std::back_inserter(added));
  Traits traits;
  std::ranges::set_difference(before, after, std::back_inserter(traits));
  for (const uint32_t trait : added) traits.push_back(mix(trait, 1));
  return finished(std::move(traits));
}

}  // namespace fuzzer::hunt
