#include "engine/generate/respell.h"

#include <algorithm>
#include <array>
#include <vector>

#include "engine/base/text.h"

namespace fuzzer {
namespace {

using css::Item;
using css::ItemKind;
using css::Token;
using css::Tree;
using enum css::TokenKind;

constexpr auto kWhitespaces = std::to_array<std::string_view>(
    {"  ", "\t", "\n", "\r\n", "\f", " /**/ ", "/* c */ ", " /* ; } */", "\n\n"});
constexpr auto kComments = std::to_array<std::string_view>({"/**/", "/* c */", "/***/", "/*{*/"});

// Where a token stands, which decides what may be done to it.
enum class TokenRole : uint8_t {
  kVerbatim,  // Nothing.
  kOther,     // Escapes, quotes, and the space around it.
  kCaseless,  // Letter case as well.
  kValue,     // The case of function names and units as well, and the form of numbers.
};

bool keepsItsText(const Tree& tree, const Item& item) {
  const uint32_t name = item.tokens.begin;
  if (item.kind != ItemKind::kDeclaration) return tree.is(name, kAtKeyword, "charset");
  return tree.isDashed(name) || tree.is(name, kIdent, "unicode-range") ||
         tree.is(name, kIdent, "initial-value") || tree.is(name, kIdent, "result");
}

// The blocks inside @font-feature-values declare names of the author's own.
bool declaresOwnName(const Tree& tree, const Item& declaration) {
  if (declaration.parent == css::kNone) return false;
  const uint32_t outer = tree.items()[declaration.parent].parent;
  return outer != css::kNone &&
         tree.is(tree.items()[outer].tokens.begin, kAtKeyword, "font-feature-values");
}

std::vector<TokenRole> rolesOf(const Tree& tree) {
  std::vector<TokenRole> roles(tree.size(), TokenRole::kOther);
  const auto assign = [&roles](css::Range range, TokenRole role) {
    std::fill(roles.begin() + range.begin, roles.begin() + range.end, role);
  };
  for (const Item& item : tree.items()) {
    const uint32_t first = item.tokens.begin;
    if (keepsItsText(tree, item)) {
      assign(item.ownTokens(), TokenRole::kVerbatim);
      // Nothing may come between the value and the brace that ends it, either.
      if (item.tokens.end < tree.size()) roles[item.tokens.end] = TokenRole::kVerbatim;
    } else if (item.kind == ItemKind::kDeclaration) {
      roles[first] = declaresOwnName(tree, item) ? TokenRole::kOther : TokenRole::kCaseless;
      assign(item.head, TokenRole::kValue);
      assign({item.head.end, item.tokens.end}, TokenRole::kCaseless);
    } else if (item.kind == ItemKind::kAtRule && !tree.isDashed(first)) {
      roles[first] = TokenRole::kCaseless;
    }
  }
  // A comment before the quote would turn `url("a")` into a bad url.
  for (uint32_t at = 0; at < tree.size(); ++at) {
    if (!tree.is(at, kFunction, "url")) continue;
    assign({at + 1, tree.skipTrivia(tree.inside(at)) + 1}, TokenRole::kVerbatim);
  }
  return roles;
}

constexpr bool needsNoQuotes(char c) {
  return isLetter(c) || isDigit(c) || c == '.' || c == '/' || c == '-' || c == '#' || c == ':';
}

class Respeller {
 public:
  Respeller(const Tree& tree, Random& random) : tree_(tree), random_(random) {}

  std::string run() && {
    const std::vector<TokenRole> roles = rolesOf(tree_);
    const size_t percent = random_.between(8, 30);
    for (; at_ < tree_.size(); ++at_) {
      if (roles[at_] == TokenRole::kVerbatim || !random_.percent(percent)) {
        out_ += tree_.text(at_);
      } else if (random_.percent(15)) {
        out_.append(random_.pick(kComments)).append(tree_.text(at_));
      } else {
        out_ += respelled(roles[at_]);
      }
    }
    return std::move(out_);
  }

 private:
  const Token& token() const { return tree_[at_]; }
  std::string_view slice(uint32_t begin, uint32_t end) const {
    return tree_.source().substr(begin, end - begin);
  }
  std::string_view beforeValue() const { return slice(token().begin, token().valueBegin); }
  std::string_view value() const { return slice(token().valueBegin, token().valueEnd); }
  std::string withValue(std::string_view other) const {
    return cat(beforeValue(), other, slice(token().valueEnd, token().end));
  }

  std::string respelled(TokenRole role) {
    std::string text(tree_.text(at_));
    // An escape may swallow the whitespace after it.
    if (token().isEscaped || (at_ > 0 && tree_[at_ - 1].isEscaped)) return text;
    switch (token().kind) {
      case kWhitespace:
        return std::string(random_.pick(kWhitespaces));
      case kComma:
      case kSemicolon:
      case kOpenCurly:
      case kCloseCurly:
      case kCloseParen:
        return cat(random_.pick(kWhitespaces), text);
      case kIdent:
      case kAtKeyword:
      case kHash:
        return respelledName(role == TokenRole::kCaseless);
      case kFunction:
        return isPlainQuotedUrl()
                   ? unquotedUrl()
                   : respelledName(role == TokenRole::kValue && !tree_.isDashed(at_));
      case kString:
        return respelledString();
      case kUrl:
        return random_.percent(50) ? withValue(cat(' ', value(), ' '))
                                   : cat("url(\"", value(), "\")");
      case kDimension:
        if (random_.percent(40)) return respelledName(role == TokenRole::kValue);
        [[fallthrough]];
      case kNumber:
      case kPercentage:
        // In a prelude the form can matter: `2n + 1` is An+B, and `2n + +1` is not.
        if (role != TokenRole::kValue) return text;
        return cat(respelledNumber(), slice(token().valueBegin, token().end));
      default:
        return text;
    }
  }

  std::string respelledName(bool isCaseless) {
    if (!isCaseless || random_.percent(35)) return withValue(withEscape(value()));
    std::string name(value());
    const size_t percent = random_.percent(70) ? 100 : 50;
    for (char& c : name) c = random_.percent(percent) ? toUpper(c) : c;
    return withValue(name);
  }

  std::string withEscape(std::string_view text) {
    const size_t at = text.empty() ? 0 : random_.below(text.size());
    if (text.empty() || !isLetter(text[at])) return std::string(text);
    const char c = text[at];
    std::string escape(1, c);
    if (isHexDigit(c) || random_.percent(60)) {
      escape = cat(random_.percent(25) ? "0000" : "", hexOf(c), ' ');
    }
    return cat(text.substr(0, at), '\\', escape, text.substr(at + 1));
  }

  std::string respelledString() {
    if (random_.percent(30)) return withValue(withEscape(value()));
    if (random_.percent(15)) return withValue(cat(value(), "\\\n"));
    const std::string_view quote = beforeValue() == "'" ? "\"" : "'";
    return cat(quote, replaceAll(value(), quote, cat('\\', quote)), quote);
  }

  bool isPlainQuotedUrl() const {
    if (!tree_.is(at_, kFunction, "url") || tree_.partner(at_) != at_ + 2) return false;
    return tree_[at_ + 1].kind == kString &&
           std::ranges::all_of(tree_.value(at_ + 1), needsNoQuotes);
  }

  // Stands for three tokens.
  std::string unquotedUrl() {
    at_ += 2;
    return cat("url(", tree_.value(at_ - 1), ')');
  }

  std::string respelledNumber() {
    std::string_view digits = beforeValue();
    // Another first character could join the token before, as in `a.5`.
    const Token& before = tree_[at_ - 1];
    if (!before.isTrivia() && !before.isOpener() && before.kind != kColon &&
        before.kind != kComma) {
      return std::string(digits);
    }
    const bool isSigned = digits.starts_with('-') || digits.starts_with('+');
    if (!isSigned && random_.percent(35)) return cat('+', digits);
    const std::string_view sign = digits.substr(0, isSigned ? 1 : 0);
    digits.remove_prefix(sign.size());
    const size_t point = digits.find('.');
    if (token().isInteger) return cat(sign, '0', digits);
    if (point == std::string_view::npos || contains(lowercase(digits), "e")) {
      return cat(sign, digits);
    }
    const std::string_view fraction = digits.substr(point + 1);
    switch (random_.below(3)) {
      case 0:
        return cat(sign, digits.substr(0, point), fraction, "e-", fraction.size());
      case 1:
        return cat(sign, digits, random_.percent(50) ? "e0" : "E+0");
      default:
        return digits.starts_with("0.") ? cat(sign, '.', fraction) : cat(sign, digits, '0');
    }
  }

  const Tree& tree_;
  Random& random_;
  uint32_t at_ = 0;
  std::string out_;
};

}  // namespace

std::string respell(const Tree& tree, Random& random) {
  return tree.hasParseErrors() ? std::string(tree.source()) : Respeller(tree, random).run();
}

}  // namespace fuzzer
