#include "engine/meaning/normal_uses.h"

#include <algorithm>
#include <vector>

#include "engine/base/text.h"
#include "engine/meaning/normal.h"

namespace fuzzer::meaning {
namespace {

using css::Item;
using css::ItemKind;
using css::Tree;
using enum css::TokenKind;

// A longer value is not remembered, so that queries nested in queries cost linear time.
constexpr size_t kLongestQueriedValue = 1000;

// What a `syntax` descriptor says; empty for any other item.
std::string_view registeredSyntax(const Tree& tree, const Item& item) {
  const bool isSyntax =
      item.kind == ItemKind::kDeclaration && tree.is(item.tokens.begin, kIdent, "syntax");
  return isSyntax ? tree.text(item.head) : "";
}

std::string asQuery(const Tree& tree, uint32_t name, css::Range value) {
  return cat(tree.value(name), ':', tree.text(tree.trimmed(value)));
}

}  // namespace

Uses::Name Uses::intern(std::string name) { return &*names_.insert(std::move(name)).first; }

Uses::Name Uses::definedName(const Item& declaration) {
  const uint32_t first = declaration.tokens.begin;
  if (tree_.isDashed(first)) return intern(tree_.value(first));
  if (declaration.parent == css::kNone) return intern("");
  Name& name = ruleNames_[declaration.parent];
  if (name == nullptr) {
    const css::Range prelude = tree_.trimmed(tree_.items()[declaration.parent].head);
    name = intern(prelude.empty() ? "" : tree_.value(prelude.begin));
  }
  return name;
}

bool Uses::needsInteger(const Item& declaration) {
  if (!integerNames_) findIntegerNames();
  return integerNames_->contains(definedName(declaration));
}

void Uses::findIntegerNames() {
  std::unordered_map<Name, std::vector<Name>> sources;
  std::vector<Name> pending;
  Normalizer normalizer(tree_);
  for (const Item& item : tree_.items()) {
    if (item.kind != ItemKind::kDeclaration) continue;
    const Name defined = definedName(item);
    if (contains(registeredSyntax(tree_, item), "<integer>")) pending.push_back(defined);
    for (const Atom& atom : normalizer.read(item)) {
      if (!atom.name.starts_with("--") || atom.integers == Integers::kNo) continue;
      (atom.integers == Integers::kYes ? pending : sources[defined])
          .push_back(intern(std::string(atom.name)));
    }
  }
  integerNames_.emplace();
  while (!pending.empty()) {
    const auto [name, isNew] = integerNames_->insert(pending.back());
    pending.pop_back();
    if (isNew) std::ranges::copy(sources[*name], std::back_inserter(pending));
  }
}

uint32_t Uses::matchingStyleQuery(const Item& declaration) {
  if (!styleQueries_) findStyleQueries();
  if (styleQueries_->empty()) return css::kNone;
  const auto found =
      styleQueries_->find(asQuery(tree_, declaration.tokens.begin, declaration.head));
  return found == styleQueries_->end() ? css::kNone : found->second;
}

void Uses::findStyleQueries() {
  styleQueries_.emplace();
  std::unordered_set<Name> registered;
  for (const Item& item : tree_.items()) {
    if (contains(registeredSyntax(tree_, item), "<")) registered.insert(definedName(item));
  }
  uint32_t count = 0;
  uint32_t endOfQuery = 0;
  for (uint32_t at = 0; at < tree_.size(); ++at) {
    if (tree_.is(at, kFunction, "style")) {
      endOfQuery = std::max(endOfQuery, tree_.partner(at));
    } else if (at >= endOfQuery || tree_[at].kind != kOpenParen) {
      continue;
    }
    const css::Range inside = tree_.inside(at);
    const uint32_t name = tree_.skipTrivia(inside);
    if (name == inside.end || tree_[name].kind != kIdent || !tree_.isDashed(name)) continue;
    const uint32_t colon = tree_.skipTrivia({name + 1, inside.end});
    if (colon == inside.end || tree_[colon].kind != kColon) continue;
    const css::Range value{colon + 1, inside.end};
    if (!registered.contains(intern(tree_.value(name))) &&
        tree_.text(value).size() <= kLongestQueriedValue) {
      styleQueries_->emplace(asQuery(tree_, name, value), count++);
    }
  }
}

}  // namespace fuzzer::meaning
