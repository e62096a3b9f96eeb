// A stylesheet as the matcher reads it: component values, with whitespace and comments folded away.
#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer::referee {

// The index of a token that is no whitespace or comment, or the number of tokens.
using Position = uint32_t;
using css::Range;

// A cue is a small number by which a term rules out most of the grammar at a glance. Each term has
// two: one for its kind of token, and a hash of its name.
using Cue = uint8_t;
inline constexpr size_t kCues = 128;

constexpr Cue cueOf(css::TokenKind kind) { return static_cast<Cue>(kind); }
Cue cueOf(std::string_view name);

struct Term {
  std::string_view name;  // A name, unit or string without its escapes; or a punctuation mark.
  Position next = 0;      // After this component value.
  css::TokenKind kind = css::TokenKind::kWhitespace;
  Cue nameCue = 0;  // Colons take that of the name after them, which tells pseudos apart.
  bool followsSpace = false;
  bool followsComma = false;

  bool isDelim(char delim) const { return kind == css::TokenKind::kDelim && name[0] == delim; }
};

class Terms {
 public:
  // `tree` must outlive the terms.
  explicit Terms(const css::Tree& tree);
  // Terms point into the decoded names.
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  const css::Tree& tree() const { return tree_; }
  // The end of the input has a term too, which matches nothing.
  const Term& operator[](Position at) const { return terms_[at]; }

  // The first position at or after a token.
  Position from(uint32_t token) const {
    return token < tree_.size() && tree_[token].isTrivia() ? terms_[token].next : token;
  }
  Range of(Range tokens) const { return {from(tokens.begin), from(tokens.end)}; }
  Range inside(Position opener) const { return of(tree_.inside(opener)); }
  // The position after a single token, which leads into a bracket and not past it.
  Position step(Position at) const { return from(at + 1); }

  // Whether an @namespace rule declares the prefix.
  bool declaresPrefix(std::string_view prefix) const { return prefixes_.contains(prefix); }

 private:
  std::string_view nameOf(uint32_t token);
  void collectPrefixes();

  const css::Tree& tree_;
  std::vector<Term> terms_;
  std::forward_list<std::string> decodedNames_;
  std::set<std::string_view> prefixes_;
};

}  // namespace fuzzer::referee
