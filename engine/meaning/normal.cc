#include "engine/meaning/normal.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/base/text.h"
#include "engine/css/an_plus_b.h"
#include "engine/meaning/normal_words.h"
#include "engine/referee/microsyntax.h"

namespace fuzzer::meaning {
namespace {

using css::ItemKind;
using css::Range;
using css::Tree;
using enum css::TokenKind;

// The first token that may make a custom property's value invalid, or css::kNone.
uint32_t findObstacle(const Tree& tree, Range value) {
  for (uint32_t at = value.begin; at < value.end; ++at) {
    const css::TokenKind kind = tree[at].kind;
    if (kind == kBadString || kind == kBadUrl || kind == kSemicolon || tree.isDelim(at, '!') ||
        (tree[at].isCloser() && tree.partner(at) == css::kNone) ||
        (kind == kFunction && isSubstitution(standardName(tree, at))))
      return at;
  }
  return css::kNone;
}

double hexValue(std::string_view digits, std::string_view wildcard) {
  return static_cast<double>(std::strtol(replaceAll(digits, "?", wildcard).c_str(), nullptr, 16));
}

}  // namespace

bool isSameToken(const Atom& a, const Atom& b) {
  return a.kind == b.kind && a.notation == b.notation && a.number == b.number &&
         a.secondNumber == b.secondNumber &&
         (a.name == b.name || (a.isCaseless && b.isCaseless && equalsIgnoringCase(a.name, b.name)));
}

const std::vector<Atom>& Normalizer::read(const css::Item& item) {
  atoms_.clear();
  atoms_.reserve(16);
  decodedNames_.clear();
  frame_ = frameOfItem(item);
  const uint32_t first = item.tokens.begin;
  if (item.kind == ItemKind::kAtRule || item.kind == ItemKind::kDeclaration) {
    // The blocks inside @font-feature-values declare names of the author's own.
    const bool isOwnName = item.kind == ItemKind::kDeclaration && item.parent != css::kNone &&
                           isInsideAtRule(tree_.items()[item.parent].parent, "font-feature-values");
    add(first).isCaseless = !isOwnName && !tree_.isDashed(first);
    if (isOwnName) frame_ = {.integers = Integers::kYes};
    frame_.firstAtom = 1;
  }
  if (tree_.is(first, kIdent, "unicode-range") && item.kind == ItemKind::kDeclaration) {
    readUnicodeRanges(item.head);
  } else {
    readRange(item.head);
  }
  return atoms_;
}

void Normalizer::readRange(Range range) {
  for (uint32_t at = tree_.skipTrivia(range); at < range.end;) {
    at = tree_.skipTrivia({readToken(at, range.end), range.end});
  }
  // The end of the input closes what is open.
  while (!outerFrames_.empty()) close({range.end, range.end});
}

void Normalizer::readUnicodeRanges(Range range) {
  for (const Range part : tree_.splitAtCommas(range)) {
    const Range tokens = tree_.trimmed(part);
    std::string text;
    for (uint32_t at = tokens.begin; at < tokens.end; ++at) {
      if (tree_[at].kind != kComment) text += tree_.plainText(at);
    }
    if (referee::isUnicodeRange(text)) {
      const auto ends = split(std::string_view(text).substr(2), "-");
      atoms_.push_back({.notation = Notation::kUnicodeRange,
                        .tokens = tokens,
                        .number = hexValue(ends.front(), "0"),
                        .secondNumber = hexValue(ends.back(), "F")});
    } else {
      readRange(tokens);
    }
    if (part.end < range.end) add(part.end);
  }
}

uint32_t Normalizer::readToken(uint32_t at, uint32_t end) {
  const css::Token& token = tree_[at];
  if (token.isCloser() && !outerFrames_.empty() && tree_.partner(at) == frame_.opener) {
    close({at, at + 1});
    return at + 1;
  }
  if (token.kind == kSemicolon && frame_.dialect == Dialect::kBraces) {
    const uint32_t next = tree_.skipTrivia({at + 1, end});
    const bool separatesNothing = atoms_.size() == frame_.firstAtom || next == end ||
                                  tree_[next].kind == kCloseCurly || tree_[next].kind == kSemicolon;
    if (separatesNothing) return next;
  }
  Atom& atom = add(at);
  if (frame_.dialect == Dialect::kSelector && tree_.isDelim(at, '|')) {
    const uint32_t next = tree_.skipTrivia({at + 1, end});
    if (next < end && tree_.isDelim(next, '|') && !hasWhitespace({at + 1, next})) {
      atom.name = "||";
      atom.tokens.end = next + 1;
    }
  }
  atom.isSpaced = spaceCountsBefore(atom, end);
  if (token.isOpener()) return readOpener(at);
  if (token.isNumeric()) {
    readNumber(atom);
  } else if (token.kind == kIdent) {
    readIdent(atom);
  } else if (token.kind == kHash) {
    readHash(atom);
  } else if (token.kind == kString) {
    atom.isCaseless = frame_.hasLanguages;
  } else {
    return std::max(atom.tokens.end, readPunctuation(at));
  }
  return atom.tokens.end;
}

void Normalizer::readNumber(Atom& atom) const {
  atom.number = tree_.number(atom.tokens.begin);
  if (frame_.isMath && atom.number == 0 && std::signbit(atom.number)) atom.secondNumber = 1;
  atom.isInteger = atom.kind == kNumber && tree_[atom.tokens.begin].isInteger;
  atom.isCaseless = !atom.name.starts_with("--");
  // Of `initial-letter: 1.5 2`, only the second is an integer.
  if (atoms_.size() == 2 && standardName(tree_, atoms_[0].tokens.begin) == "initial-letter") {
    atom.integers = Integers::kNo;
  }
}

void Normalizer::readHash(Atom& atom) const {
  bool isId = frame_.dialect == Dialect::kSelector;
  if (!isId && frame_.hasNames) {
    isId = frame_.opener == css::kNone ? frame_.integers == Integers::kNo
                                       : hasStandardName(tree_, frame_.opener, "element");
  }
  atom.isCaseless = !isId && css::isHexColor(atom.name);
  // `#\31 a` is an id selector, and `#1a` is none.
  atom.number = isId && tree_[atom.tokens.begin].isId ? 1 : 0;
}

void Normalizer::readIdent(Atom& atom) const {
  const Atom* before = previous();
  const bool isDashed = atom.name.starts_with("--");
  switch (frame_.dialect) {
    case Dialect::kSelector:
      atom.isCaseless = before != nullptr && before->kind == kColon;
      break;
    case Dialect::kAttribute:
      if (before != nullptr && before->isDelim("=")) atom.kind = kString;
      atom.isCaseless = before != nullptr && before->kind == kString;
      break;
    case Dialect::kCondition:
      // Only the first word of a container's condition can be its name.
      atom.isCaseless = !frame_.hasNames || (before != nullptr && before->kind != kComma) ||
                        equalsIgnoringCase(atom.name, "not");
      break;
    case Dialect::kSyntax:
      atom.isCaseless = equalsIgnoringCase(atom.name, "returns");
      break;
    case Dialect::kBraces: {
      // What reads as a property's name.
      const uint32_t next = tree_.skipTrivia({atom.tokens.end, tree_.size()});
      atom.isCaseless =
          isCssWideKeyword(atom.name) || (next < tree_.size() && tree_[next].kind == kColon);
      break;
    }
    case Dialect::kValue:
      atom.isCaseless = !frame_.hasNames || isCssWideKeyword(atom.name);
      if (frame_.hasLanguages) atom.kind = kString;
      break;
  }
  atom.isCaseless &= !isDashed;
}

bool Normalizer::isAlwaysValid(Range value) {
  if (obstacle_ < value.begin || obstacle_ >= value.end) obstacle_ = findObstacle(tree_, value);
  return obstacle_ == css::kNone;
}

// A colon starts a value in a feature or a parameter, and a comma may end one.
uint32_t Normalizer::readPunctuation(uint32_t at) {
  const Atom* before = previous();
  const css::TokenKind kind = tree_[at].kind;
  if (kind == kColon && frame_.dialect == Dialect::kCondition && before != nullptr &&
      before->kind == kIdent) {
    // Any such value is supported, so which one it is makes no difference.
    if (frame_.testsSupport && frame_.opener != css::kNone && before->name.starts_with("--") &&
        isAlwaysValid({at + 1, tree_.partner(frame_.opener)}))
      return tree_.partner(frame_.opener);
    const Frame value = frameOfValue(before->tokens.begin);
    frame_.dialect = value.dialect;
    frame_.hasNames = value.hasNames;
    frame_.integers = value.integers;
  } else if (frame_.isParameterList && (kind == kColon || kind == kComma)) {
    frame_.dialect = kind == kColon ? Dialect::kValue : Dialect::kSyntax;
  } else if (kind == kComma && frame_.hasLeadingInteger) {
    frame_.integers = Integers::kNo;
  }
  return at + 1;
}

uint32_t Normalizer::readOpener(uint32_t at) {
  Atom& atom = atoms_.back();
  if (tree_.is(at, kFunction, "url")) {
    const Range argument = tree_.trimmed(tree_.inside(at));
    if (argument.end == argument.begin + 1 && tree_[argument.begin].kind == kString) {
      atom.kind = kUrl;
      atom.name = nameOf(argument.begin);
      atom.tokens.end = tree_.after(at);
      return atom.tokens.end;
    }
  }
  atom.isCaseless = !atom.name.starts_with("--");
  const bool takesFormula =
      frame_.dialect == Dialect::kSelector && equalsIgnoringCase(atom.name.substr(0, 3), "nth");
  outerFrames_.push_back(frame_);
  frame_ = frameInside(at);
  frame_.opener = at;
  frame_.firstAtom = static_cast<uint32_t>(atoms_.size());
  // A test that holds only spaces, of whatever kind, is as unknown as an empty one.
  if (outerFrames_.back().dialect == Dialect::kCondition && frame_.dialect == Dialect::kCondition &&
      looksBlank(tree_.inside(at)))
    return tree_.partner(at);
  return takesFormula ? readFormula(at) : at + 1;
}

uint32_t Normalizer::readFormula(uint32_t opener) {
  const Range inside = tree_.inside(opener);
  uint32_t end = inside.begin;
  while (end < inside.end && !tree_.is(end, kIdent, "of")) end = tree_.after(end);
  const auto formula = css::readAnPlusB(tree_, {inside.begin, end});
  if (!formula) return inside.begin;
  atoms_.push_back({.notation = Notation::kAnPlusB,
                    .dialect = Dialect::kSelector,
                    .tokens = tree_.trimmed({inside.begin, end}),
                    .number = formula->step,
                    .secondNumber = formula->offset});
  if (end < inside.end) add(end++).isCaseless = true;
  frame_.firstAtom = static_cast<uint32_t>(atoms_.size());
  return end;
}

void Normalizer::close(Range tokens) {
  atoms_.push_back({.kind = kCloseParen, .dialect = frame_.dialect, .tokens = tokens, .name = ")"});
  frame_ = outerFrames_.back();
  outerFrames_.pop_back();
}

Atom& Normalizer::add(uint32_t token) {
  return atoms_.emplace_back(Atom{.kind = tree_[token].kind,
                                  .dialect = frame_.dialect,
                                  .integers = frame_.integers,
                                  .tokens = {token, token + 1},
                                  .name = nameOf(token)});
}

std::string_view Normalizer::nameOf(uint32_t token) {
  const css::Token& found = tree_[token];
  if (found.isEscaped) return decodedNames_.emplace_front(tree_.value(token));
  if (found.kind == kCloseParen) return "stray )";
  return tree_.source().substr(found.valueBegin, found.valueEnd - found.valueBegin);
}

const Atom* Normalizer::previous() const {
  return atoms_.size() > frame_.firstAtom + 1 ? &atoms_[atoms_.size() - 2] : nullptr;
}

}  // namespace fuzzer::meaning
