// The part of the normalizer that decides where whitespace counts.
#include "engine/base/text.h"
#include "engine/meaning/normal.h"
#include "engine/meaning/normal_words.h"

namespace fuzzer::meaning {
namespace {

using css::Tree;
using enum css::TokenKind;

bool separatesCompounds(const Atom& atom) {
  return atom.kind == kComma || atom.isDelim(">+~") || (atom.kind == kDelim && atom.name == "||");
}

bool canEdgeOperand(const Tree& tree, uint32_t token) {
  const css::TokenKind kind = tree[token].kind;
  return tree[token].isNumeric() || kind == kFunction || kind == kOpenParen ||
         kind == kCloseParen || (kind == kIdent && isMathKeyword(tree.value(token)));
}

// White space to Unicode or to JavaScript's trim(), but a token or part of a name to CSS.
bool isForeignSpace(char32_t c) {
  constexpr std::u32string_view kOthers =
      U"\v\u0085\u00A0\u1680\u2028\u2029\u202F\u205F\u3000\uFEFF";
  return (c >= 0x2000 && c <= 0x200A) || kOthers.find(c) != std::u32string_view::npos;
}

}  // namespace

bool Normalizer::looksBlank(css::Range range) const {
  for (uint32_t at = range.begin; at < range.end; ++at) {
    const std::string_view text = tree_[at].isTrivia() ? "" : tree_.text(at);
    for (size_t offset = 0; offset < text.size();) {
      if (!isForeignSpace(takeCodePoint(text, offset))) return false;
    }
  }
  return true;
}

bool Normalizer::hasWhitespace(css::Range trivia) const {
  for (uint32_t at = trivia.begin; at < trivia.end; ++at) {
    if (tree_[at].kind == kWhitespace) return true;
  }
  return false;
}

bool Normalizer::spaceCountsBefore(const Atom& atom, uint32_t end) const {
  const Dialect dialect = frame_.dialect;
  if (dialect == Dialect::kBraces) return false;
  if ((dialect == Dialect::kValue || dialect == Dialect::kCondition) && atom.isDelim("+-")) {
    return isSpacedOperator(atom, end);
  }
  const Atom* before = previous();
  if (before == nullptr || !hasWhitespace({before->tokens.end, atom.tokens.begin})) {
    return false;
  }
  switch (dialect) {
    case Dialect::kSelector:
      return !separatesCompounds(*before) && !separatesCompounds(atom);
    case Dialect::kAttribute: {
      const uint32_t next = tree_.skipTrivia({atom.tokens.end, end});
      const bool isPrefixBar = atom.isDelim("|") && next < end && !tree_.isDelim(next, '=');
      return isPrefixBar || before->isDelim("|") || (before->kind == kDelim && atom.isDelim("="));
    }
    case Dialect::kCondition:
      return before->isDelim("<>") && atom.isDelim("=");
    case Dialect::kSyntax:
      return before->isDelim("<") || atom.isDelim(">+#");
    default:
      return frame_.hasLayerNames && (before->isDelim(".") || atom.isDelim("."));
  }
}

// At either end of a value, the space on that side is up to the place where it is substituted.
bool Normalizer::isSpacedOperator(const Atom& atom, uint32_t end) const {
  const Atom* before = previous();
  if (before != nullptr && before->kind != kComma && before->kind != kColon &&
      !(hasWhitespace({before->tokens.end, atom.tokens.begin}) &&
        canEdgeOperand(tree_, before->tokens.begin))) {
    return false;
  }
  const uint32_t next = tree_.skipTrivia({atom.tokens.end, end});
  return next == end || tree_[next].isCloser() || tree_[next].kind == kComma ||
         (hasWhitespace({atom.tokens.end, next}) && canEdgeOperand(tree_, next));
}

}  // namespace fuzzer::meaning
