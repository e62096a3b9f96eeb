#include "engine/referee/terms.h"

#include "engine/base/text.h"

namespace fuzzer::referee {

using enum css::TokenKind;

Cue cueOf(std::string_view name) {
  constexpr uint32_t kFirstNameCue = cueOf(kCloseCurly) + 1;
  uint32_t hash = 0;
  for (const char c : name) hash = hash * 31 + static_cast<uint8_t>(toLower(c));
  return static_cast<Cue>(kFirstNameCue + hash % (kCues - kFirstNameCue));
}

Terms::Terms(const css::Tree& tree) : tree_(tree), terms_(tree.size() + 1) {
  Position following = tree.size();
  terms_[following].next = following;
  for (uint32_t at = tree.size(); at-- > 0;) {
    Term& term = terms_[at];
    term.kind = tree[at].kind;
    term.next = tree[at].isOpener() ? from(tree.after(at)) : following;
    terms_[following].followsSpace |= term.kind == kWhitespace;
    if (tree[at].isTrivia()) continue;
    terms_[following].followsComma = term.kind == kComma;
    term.name = nameOf(at);
    term.nameCue = term.kind == kColon ? terms_[following].nameCue : cueOf(term.name);
    following = at;
  }
  collectPrefixes();
}

std::string_view Terms::nameOf(uint32_t token) {
  const css::Token& found = tree_[token];
  if (found.kind == kDelim || found.kind >= kColon) {
    return tree_.source().substr(found.begin, found.end - found.begin);
  }
  if (found.isEscaped) return decodedNames_.emplace_front(tree_.value(token));
  return tree_.source().substr(found.valueBegin, found.valueEnd - found.valueBegin);
}

void Terms::collectPrefixes() {
  for (const css::Item& item : tree_.items()) {
    if (item.kind != css::ItemKind::kAtRule) continue;
    if (!tree_.is(item.tokens.begin, kAtKeyword, "namespace")) continue;
    const Term& prefix = terms_[from(item.head.begin)];
    if (prefix.kind == kIdent) prefixes_.insert(prefix.name);
  }
}

}  // namespace fuzzer::referee
