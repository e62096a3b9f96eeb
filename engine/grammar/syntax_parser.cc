#include "engine/grammar/syntax_parser.h"

#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace fuzzer::grammar {
namespace {

using enum NodeKind;

struct Combinator {
  NodeKind kind;
  std::string_view mark;
};

// From the loosest to the tightest.
constexpr std::array<Combinator, 5> kCombinators{
    {{kOneOf, "|"}, {kAnyOf, "||"}, {kAllOf, "&&"}, {kSequence, ""}, {kGlued, "~"}}};

// The parser recurses into brackets. No spec goes ten deep.
constexpr int kMaxBracketDepth = 100;
constexpr double kMaxCount = 10'000;

constexpr bool isWordPart(char c) { return isLetter(c) || isDigit(c) || c == '-' || c == '@'; }
constexpr bool isDecimalPart(char c) { return isDigit(c) || c == '.'; }

double leadingNumber(std::string_view text) {
  text = trim(text);
  if (text.ends_with("∞")) return text.starts_with('-') ? -kInfinity : kInfinity;
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc() ||
      std::isnan(value)) {
    throw Error("expected a number, not \"", text, '"');
  }
  return value;
}

class SyntaxParser {
 public:
  SyntaxParser(std::string_view syntax, Arena& arena, const Resolver& resolve)
      : rest_(syntax), arena_(arena), resolve_(resolve) {}

  NodeId parse() {
    const NodeId root = parseCombination(0);
    if (!rest_.empty()) fail("the end");
    return root;
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    throw Error("expected ", expected, " at \"", abridged(rest_, 30), '"');
  }

  char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  std::string_view advance(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view takeWhile(bool (*test)(char)) {
    size_t count = 0;
    while (test(peek(count))) ++count;
    return advance(count);
  }

  // Moves past `end` too.
  std::string_view takeUntil(char end) {
    const size_t count = rest_.find(end);
    if (count == std::string_view::npos) fail({&end, 1});
    return advance(count + 1).substr(0, count);
  }

  bool take(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    advance(expected.size());
    return true;
  }

  bool atCloser() const {
    const char c = peek();
    return c == '\0' || c == ']' || c == ')' || c == '}' || rest_.starts_with("']'");
  }

  bool takeCombinator(const Combinator& combinator) {
    takeWhile(isSpace);
    if (combinator.kind == kSequence) return !atCloser() && peek() != '|' && peek() != '&';
    return take(combinator.mark);
  }

  NodeId parseCombination(size_t level) {
    if (level == kCombinators.size()) return parseTerm();
    const NodeId first = parseCombination(level + 1);
    if (!takeCombinator(kCombinators[level])) return first;
    std::vector<NodeId> parts{first, parseCombination(level + 1)};
    while (takeCombinator(kCombinators[level])) parts.push_back(parseCombination(level + 1));
    const NodeKind kind = kCombinators[level].kind;
    if ((kind == kAllOf || kind == kAnyOf) && parts.size() > kMaxUnorderedParts)
      fail("fewer parts");
    return arena_.add({.kind = kind}, parts);
  }

  NodeId parseTerm() {
    takeWhile(isSpace);
    for (NodeId term = parsePrimary();;) {
      if (take("^")) {
        arena_[term].weight = parseWeight(takeWhile(isDecimalPart));
      } else if (take("!")) {
        term = arena_.add({.kind = kNonEmpty}, {&term, 1});
      } else if (Node repeat{.kind = kRepeat}; takeMultiplier(repeat)) {
        term = arena_.add(repeat, {&term, 1});
      } else {
        return term;
      }
    }
  }

  bool takeMultiplier(Node& repeat) {
    if (take("#")) {
      repeat.separator = Separator::kComma;
      repeat.min = 1;
      takeCount(repeat);
      return true;
    }
    if (take("~")) repeat.separator = Separator::kGlue;
    repeat.min = peek() == '+' ? 1 : 0;
    if (peek() == '?') repeat.max = 1;
    if (take("?") || take("*") || take("+") || takeCount(repeat)) return true;
    if (repeat.separator == Separator::kGlue) fail("a multiplier");
    return false;
  }

  // `{2}`, `{2,}` or `{2,4}`
  bool takeCount(Node& repeat) {
    if (peek() != '{' || !isDigit(peek(1))) return false;
    const std::vector<std::string_view> bounds = split(takeUntil('}').substr(1), ",");
    repeat.min = leadingNumber(bounds.front());
    repeat.max = bounds.back().empty() ? kInfinity : leadingNumber(bounds.back());
    if (repeat.min > repeat.max || repeat.min > kMaxCount) fail("a smaller least count");
    return true;
  }

  NodeId parsePrimary() {
    if (take("[")) return parseUpTo("]");
    if (take("(")) return parseBlock("()", ")");
    if (take("{")) return parseBlock("{}", "}");
    if (take("'['")) return parseBlock("[]", "']'");
    if (take("'")) return arena_.add({.kind = kLiteral, .text = takeUntil('\'')});
    if (take(",")) return arena_.add({.kind = kSoftComma});
    if (take("_")) return arena_.add({.kind = kRequiredSpace});
    if (peek() == '/') return arena_.add({.kind = kLiteral, .text = advance(1)});
    if (peek() == ':' || peek() == ';')
      return arena_.add({.kind = kPunctuation, .text = advance(1)});
    const NodeId name = take("<") ? parseReference() : parseKeyword();
    if (!take("(")) return name;
    return arena_.add({.kind = kCall}, std::array{name, parseUpTo(")")});
  }

  NodeId parseKeyword() {
    if (!isWordPart(peek())) fail("a term");
    return arena_.add({.kind = kKeyword, .text = takeWhile(isWordPart)});
  }

  NodeId parseReference() {
    const std::string_view name = takeWhile([](char c) { return c != '[' && c != '>' && c != 0; });
    std::string_view arguments;
    if (take("[")) {
      size_t count = 0;
      for (int depth = 1; peek(count) != ']' || --depth > 0; ++count) {
        if (count == rest_.size()) fail("]");
        if (peek(count) == '[') ++depth;
      }
      arguments = advance(count + 1).substr(0, count);
    }
    if (!take(">")) fail(">");
    return arena_.add(resolve_(trim(name), trim(arguments)));
  }

  NodeId parseBlock(std::string_view brackets, std::string_view closer) {
    return arena_.add({.kind = kBlock, .text = brackets}, std::array{parseUpTo(closer)});
  }

  NodeId parseUpTo(std::string_view closer) {
    takeWhile(isSpace);
    if (++depth_ > kMaxBracketDepth) fail(cat("at most ", kMaxBracketDepth, " levels of brackets"));
    const NodeId inside = atCloser() ? arena_.add({.kind = kSequence}) : parseCombination(0);
    --depth_;
    if (!take(closer)) fail(closer);
    return inside;
  }

  std::string_view rest_;
  Arena& arena_;
  const Resolver& resolve_;
  int depth_ = 0;
};

}  // namespace

NodeId parseSyntax(std::string_view syntax, Arena& arena, const Resolver& resolve) {
  return SyntaxParser(syntax, arena, resolve).parse();
}

uint32_t parseWeight(std::string_view text) {
  const double weight = leadingNumber(text);
  if (weight < 0 || weight > 1000) throw Error("a weight is from 0 to 1000, not ", text);
  return static_cast<uint32_t>(std::lround(weight * kUnitWeight));
}

void parseRange(std::string_view text, Node& node) {
  const std::vector<std::string_view> bounds = split(text, ",");
  if (bounds.size() != 2) throw Error("expected two bounds, not [", text, ']');
  node.min = leadingNumber(bounds[0]);
  node.max = leadingNumber(bounds[1]);
  if (node.min > node.max) throw Error("the bounds of [", text, "] are out of order");
}

}  // namespace fuzzer::grammar
