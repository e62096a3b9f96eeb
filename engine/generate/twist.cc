#include "engine/generate/twist.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "engine/base/text.h"
#include "engine/generate/respell.h"

namespace fuzzer {
namespace {

using css::Item;
using css::ItemKind;
using css::Tree;
using enum css::TokenKind;

// Text that a tool may take for a number, a colour, a comment or other syntax.
constexpr auto kLookalikes = std::to_array<std::string_view>(
    {"1.0",  "0.50PX", "1E3", "1Q",   "+.5",  "2XL",        "1/2", "10%",  "#FFF", "A",    "Foo",
     "AND",  "RGB(",   "/*",  "*/",   "/**/", "//",         "a,b", "a, b", "a:B",  "a  b", "[&>b]",
     "url(", "@a",     "$a",  "#{a}", "-->",  "!important", "é",   "😀",   "a;b",  "(1+2)"});
constexpr std::string_view kPunctuation = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\t";
constexpr auto kAwkwardComments = std::to_array<std::string_view>(
    {"/**/",        "/**/",     "/**/",           "/* c */",    "/* c */",         "/*!c*/",
     "/*(*/",       "/*)*/",    "/*{*/",          "/*}*/",      "/*[*/",           "/*;*/",
     "/*,*/",       "/*:*/",    "/*\"*/",         "/*'*/",      "/*\\*/",          "/*/*/",
     "/* a\n b */", "/* // */", "/* A  1.0PX */", "/* url( */", "/* !important */"});
constexpr auto kSpaces =
    std::to_array<std::string_view>({"\n", "\n", "\n\n", "\n  ", "  ", "\t", "\r\n"});
// Where any string is as valid as any other.
constexpr auto kFreeTextProperties = std::to_array<std::string_view>(
    {"content", "quotes", "font", "font-family", "list-style", "list-style-type", "animation",
     "animation-name", "symbols", "prefix", "suffix", "hyphenate-character"});

// Where a token stands.
enum class Place : uint8_t { kBetween, kSelector, kPrelude, kValue, kFreeValue, kFixed };

Place placeOfHead(const Tree& tree, const Item& item) {
  const uint32_t name = item.tokens.begin;
  if (item.kind == ItemKind::kQualifiedRule || tree.is(name, kAtKeyword, "scope")) {
    return Place::kSelector;
  }
  if (item.kind == ItemKind::kAtRule) {
    const bool isFixed = tree.is(name, kAtKeyword, "charset") || tree.is(name, kAtKeyword, "page");
    return isFixed ? Place::kFixed : Place::kPrelude;
  }
  if (tree.is(name, kIdent, "unicode-range")) return Place::kFixed;
  const auto isNamed = [&](std::string_view each) { return tree.is(name, kIdent, each); };
  const bool isFree = tree.isDashed(name) || std::ranges::any_of(kFreeTextProperties, isNamed);
  return isFree ? Place::kFreeValue : Place::kValue;
}

std::vector<Place> placesOf(const Tree& tree) {
  std::vector<Place> places(tree.size(), Place::kBetween);
  for (const Item& item : tree.items()) {
    const Place place = placeOfHead(tree, item);
    const css::Range range = place == Place::kFixed ? item.ownTokens() : item.head;
    std::fill(places.begin() + range.begin, places.begin() + range.end, place);
  }
  return places;
}

class Twister {
 public:
  Twister(const Tree& tree, Random& random)
      : tree_(tree),
        random_(random),
        places_(placesOf(tree)),
        // Few kinds of twist a case, so that one fault does not hide the others.
        namePercent_(random.percent(35) ? 60 : 0),
        textPercent_(random.percent(50) ? 70 : 0),
        commentPercent_(random.percent(45) ? random.between(4, 16) : 0),
        tightPercent_(random.percent(30) ? random.between(30, 100) : 0),
        loosePercent_(random.percent(25) ? 20 : 0),
        signPercent_(random.percent(20) ? 50 : 0) {}

  std::string run() && {
    for (at_ = 0; at_ < tree_.size(); ++at_) {
      if (places_[at_] == Place::kFixed) {
        out_ += tree_.text(at_);
      } else if (tree_[at_].kind == kWhitespace) {
        writeWhitespace();
      } else {
        writeGapBefore();
        writeToken();
      }
    }
    return std::move(out_);
  }

 private:
  bool isInValue() const {
    return places_[at_] == Place::kValue || places_[at_] == Place::kFreeValue;
  }
  bool isSign(uint32_t token) const {
    return tree_.isDelim(token, '+') || tree_.isDelim(token, '-');
  }
  // A comment here would turn `url("a")` into a bad url.
  bool isAtUrlStart() const {
    const uint32_t back = at_ > 1 && tree_[at_ - 1].kind == kWhitespace ? 2 : 1;
    return at_ > 0 && tree_.is(at_ - back, kFunction, "url");
  }

  // Whether whitespace between these two tokens would be allowed, and mean nothing.
  bool isFreeGap(uint32_t before, uint32_t after) const {
    const auto isMark = [this](uint32_t token) {
      const css::TokenKind kind = tree_[token].kind;
      return kind == kComma || kind == kSemicolon || kind == kOpenCurly || kind == kCloseCurly ||
             (kind == kColon && places_[token] == Place::kBetween);
    };
    return isMark(before) || isMark(after) || tree_[before].isOpener() || tree_[after].isCloser();
  }

  // Whether the tokens around this whitespace stay two without it.
  bool canTouch() const {
    const css::Token& before = tree_[at_ - 1];
    const css::Token& after = tree_[at_ + 1];
    const auto isSelfClosed = [](const css::Token& token) {
      return token.kind == kString || token.kind == kColon;
    };
    const auto isOperator = [this](uint32_t token) {
      return tree_.isDelim(token, '/') || tree_.isDelim(token, '*');
    };
    if (before.isTrivia() || after.isTrivia()) return false;
    return before.isCloser() || before.kind == kPercentage || before.kind == kUrl ||
           isSelfClosed(before) || isSelfClosed(after) || after.kind == kHash ||
           isOperator(at_ - 1) != isOperator(at_ + 1);
  }

  void writeWhitespace() {
    const bool isInner = at_ > 0 && at_ + 1 < tree_.size() && !isAtUrlStart();
    const bool isFree = isInner && isFreeGap(at_ - 1, at_ + 1);
    const bool onlySeparates =
        isInner && places_[at_] != Place::kSelector && !isSign(at_ - 1) && !isSign(at_ + 1);
    if ((isFree || onlySeparates) && random_.percent(commentPercent_)) {
      out_ += random_.pick(kAwkwardComments);
    } else if (!random_.percent(tightPercent_) || !(isFree || (onlySeparates && canTouch()))) {
      out_ += random_.percent(loosePercent_) ? random_.pick(kSpaces) : tree_.text(at_);
    }
  }

  void writeGapBefore() {
    if (isAtUrlStart()) return;
    if (random_.percent(commentPercent_)) out_ += random_.pick(kAwkwardComments);
    if (at_ > 0 && random_.percent(loosePercent_) && isFreeGap(at_ - 1, at_)) {
      out_ += random_.pick(kSpaces);
    }
  }

  void writeToken() {
    const css::Token& token = tree_[at_];
    if (namePercent_ > 0 && isOwnName()) {
      out_ += cat(token.kind == kHash ? "#" : "", renamed(tree_.value(at_)),
                  token.kind == kFunction ? "(" : "");
    } else if (token.kind == kUrl && random_.percent(textPercent_)) {
      const std::string text = withLookalikes(tree_.value(at_));
      out_ += cat("url(", random_.percent(70) ? escaped(text, "\"'() \\") : quoted(text), ')');
    } else if (token.kind == kString && isFreeString() && random_.percent(textPercent_)) {
      out_ += quoted(withLookalikes(tree_.value(at_)));
    } else {
      if (token.isNumeric() && isInValue() && random_.percent(signPercent_)) writePlus();
      out_ += tree_.text(at_);
    }
    const bool endsTopLevelRule = token.kind == kCloseCurly && depth_ == 1;
    if (token.isOpener()) ++depth_;
    if (token.isCloser()) --depth_;
    if (endsTopLevelRule && random_.percent(2)) out_ += random_.percent(50) ? " <!-- " : " --> ";
  }

  void writePlus() {
    const char first = tree_.text(at_).front();
    if (first == '-') return;
    // The sign is enough to part two numbers: `1px+2px`.
    const bool followsNumber = at_ > 1 && tree_[at_ - 2].isNumeric() && !tree_[at_ - 2].isEscaped;
    if (followsNumber && out_.ends_with(' ') && random_.percent(tightPercent_)) out_.pop_back();
    if (first != '+') out_ += '+';
  }

  bool isOwnName() const {
    const css::Token& token = tree_[at_];
    const bool isInSelector = places_[at_] == Place::kSelector;
    if (token.kind == kHash) return isInSelector;
    if (token.kind != kIdent && token.kind != kFunction) return false;
    // The prefix in `.col-*` must keep its hyphen.
    if (isInSelector && at_ + 1 < tree_.size() && tree_.isDelim(at_ + 1, '*')) return false;
    return tree_.isDashed(at_) || (isInSelector && at_ > 0 && tree_.isDelim(at_ - 1, '.'));
  }

  bool isFreeString() const {
    return places_[at_] == Place::kFreeValue || places_[at_] == Place::kSelector || isAtUrlStart();
  }

  std::string withLookalikes(std::string text) {
    for (size_t count = random_.between(1, 2); count > 0; --count) {
      const std::string_view part =
          random_.percent(50) ? random_.pick(kLookalikes)
                              : kPunctuation.substr(random_.below(kPunctuation.size()), 1);
      text.insert(random_.percent(70) ? text.size() : 0, part);
    }
    return text;
  }

  const std::string& renamed(const std::string& name) {
    const auto [entry, isNew] = names_.try_emplace(name);
    if (!isNew) return entry->second;
    const std::string_view dashes = name.starts_with("--") ? "--" : "";
    std::string rest = name.substr(dashes.size());
    if (random_.percent(namePercent_)) rest = withLookalikes(rest);
    // A name cannot start with a digit, nor with a hyphen and a digit.
    std::string first;
    if (dashes.empty() && (isDigit(rest.front()) || rest.front() == '-')) {
      first = hexEscape(rest.front());
      rest.erase(0, 1);
    }
    return entry->second = cat(dashes, first, escaped(rest, " !\"#$%&'()*+,./:;<=>?@[\\]^`{|}~"));
  }

  std::string hexEscape(char c) {
    const std::string digits = random_.percent(70) ? hexOf(c) : uppercase(hexOf(c));
    return cat('\\', random_.percent(15) ? "0000" : "", digits, ' ');
  }

  // Escapes control characters too.
  std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
      const bool isControl = static_cast<uint8_t>(c) < ' ' || c == '\x7f';
      if (!isControl && special.find(c) == std::string_view::npos) {
        result += c;
      } else {
        result += isControl || random_.percent(15) ? hexEscape(c) : cat('\\', c);
      }
    }
    return result;
  }

  std::string quoted(std::string_view text) {
    const char quote = random_.percent(60) ? '"' : '\'';
    return cat(quote, escaped(text, cat('\\', quote)), quote);
  }

  const Tree& tree_;
  Random& random_;
  std::vector<Place> places_;
  size_t namePercent_, textPercent_, commentPercent_, tightPercent_, loosePercent_, signPercent_;
  std::unordered_map<std::string, std::string> names_;
  uint32_t at_ = 0;
  size_t depth_ = 0;
  std::string out_;
};

}  // namespace

std::string twist(const Tree& tree, Random& random) {
  constexpr int kAttempts = 4;
  constexpr size_t kRespelledPercent = 20;
  std::string text(tree.source());
  if (tree.hasParseErrors()) return text;
  for (int attempt = 0; attempt < kAttempts && text == tree.source(); ++attempt) {
    text = random.percent(kRespelledPercent) ? respell(tree, random) : Twister(tree, random).run();
  }
  return text;
}

}  // namespace fuzzer
