// The normal form of a prelude or a value: its tokens, less the spelling that cannot matter where
// they stand. docs/trees.md lists the rules.
#pragma once

#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer::meaning {

// The language in which a run of tokens is read.
enum class Dialect : uint8_t {
  kValue,
  kBraces,  // Anywhere inside a {} block that is part of a value.
  kSelector,
  kAttribute,
  kCondition,
  kSyntax,  // `<length>+`, and the parameters of a custom function.
};

// Whether `1` and `1.0` differ.
enum class Integers : uint8_t { kNo, kYes, kOnceSubstituted };

// Several tokens that are read as one.
enum class Notation : uint8_t { kNone, kAnPlusB, kUnicodeRange };

// One token of the normal form.
struct Atom {
  css::TokenKind kind{};  // Every form of url is a kUrl.
  Notation notation{};
  Dialect dialect{};
  Integers integers{};
  bool isCaseless = false;
  bool isInteger = false;
  bool isSpaced = false;  // Whitespace that counts: before it, or on both sides of a `+` or `-`.
  css::Range tokens;
  std::string_view name;  // Without escapes. Or a unit, a delimiter, or what a string or url holds.
  double number = 0;
  double secondNumber = 0;  // Of a notation; or 1 for a zero that is negative where that counts.

  bool isDelim(std::string_view anyOf) const {
    return kind == css::TokenKind::kDelim && name.find_first_of(anyOf) == 0;
  }
};

// Whether they are the same token. `isSpaced` and `isInteger` are left to the caller.
bool isSameToken(const Atom& a, const Atom& b);

class Normalizer {
 public:
  // `tree` must outlive the normalizer.
  explicit Normalizer(const css::Tree& tree) : tree_(tree) {}

  // The item's name, if it has one, and then its prelude or value. Good until the next call.
  const std::vector<Atom>& read(const css::Item& item);

 private:
  // How the contents of one pair of brackets are read.
  struct Frame {
    Dialect dialect = Dialect::kValue;
    bool hasNames = false;  // Letter case counts in identifiers.
    Integers integers = Integers::kNo;
    bool hasLeadingInteger = false;  // `integers` holds up to the first comma only.
    bool hasSelectors = false;       // In its parentheses, as @scope has.
    bool hasLanguages = false;       // Identifiers and strings are one, in any case.
    bool isParameterList = false;
    bool hasLayerNames = false;
    bool testsSupport = false;
    bool isMath = false;
    uint32_t opener = css::kNone;
    uint32_t firstAtom = 0;
  };

  Frame frameOfItem(const css::Item& item) const;
  Frame frameOfAtRule(uint32_t keyword) const;
  Frame frameOfValue(uint32_t property) const;
  Frame frameInside(uint32_t opener) const;
  static Frame frameInsidePseudo(std::string_view name);
  bool isInsideAtRule(uint32_t item, std::string_view name) const;

  void readRange(css::Range range);
  void readUnicodeRanges(css::Range range);
  // These return the first token that they did not read.
  uint32_t readToken(uint32_t at, uint32_t end);
  uint32_t readOpener(uint32_t at);
  uint32_t readFormula(uint32_t opener);
  uint32_t readPunctuation(uint32_t at);
  void readIdent(Atom& atom) const;
  void readNumber(Atom& atom) const;
  void readHash(Atom& atom) const;
  void close(css::Range tokens);
  // As the value of a custom property.
  bool isAlwaysValid(css::Range value);

  Atom& add(uint32_t token);
  std::string_view nameOf(uint32_t token);
  // The atom before the newest one in the same brackets, or null.
  const Atom* previous() const;
  bool hasWhitespace(css::Range trivia) const;
  bool looksBlank(css::Range range) const;
  bool spaceCountsBefore(const Atom& atom, uint32_t end) const;
  bool isSpacedOperator(const Atom& atom, uint32_t end) const;

  const css::Tree& tree_;
  std::vector<Atom> atoms_;
  Frame frame_;
  std::vector<Frame> outerFrames_;
  std::forward_list<std::string> decodedNames_;
  uint32_t obstacle_ = css::kNone;  // The last found, which values nested in one another share.
};

}  // namespace fuzzer::meaning
