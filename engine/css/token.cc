#include "engine/css/token.h"

#include <algorithm>
#include <cstdlib>

#include "engine/base/text.h"

namespace fuzzer::css {
namespace {

using enum TokenKind;

constexpr char32_t kReplacement = 0xFFFD;

constexpr bool isNewline(char c) { return c == '\n' || c == '\r' || c == '\f'; }

// https://drafts.csswg.org/css-syntax-3/#non-ascii-ident-code-point
constexpr bool isNonAsciiIdent(char32_t c) {
  return c == 0xB7 || (c >= 0xC0 && c <= 0x1FFF && c != 0xD7 && c != 0xF7 && c != 0x37E) ||
         c == 0x200C || c == 0x200D || c == 0x203F || c == 0x2040 || (c >= 0x2070 && c <= 0x218F) ||
         (c >= 0x2C00 && c <= 0x2FEF) || (c >= 0x3001 && c <= 0xD7FF) ||
         (c >= 0xF900 && c <= 0xFDCF) || (c >= 0xFDF0 && c <= 0xFFFD) || c >= 0x10000;
}

// NUL is missing because it stands for U+FFFD.
constexpr bool isNonPrintable(char c) { return (c > 0 && c < 0x20 && !isSpace(c)) || c == 0x7F; }

// Moves past one whitespace character. The spec's preprocessing makes CRLF a single newline.
void skipOneSpace(std::string_view text, size_t& at) {
  at += text.substr(at).starts_with("\r\n") ? 2 : 1;
}

// Reads the escape whose backslash is just before `at`.
char32_t takeEscape(std::string_view text, size_t& at) {
  if (at == text.size()) return kReplacement;
  char32_t value = 0;
  if (isHexDigit(text[at])) {
    for (const size_t limit = at + 6; at < limit && at < text.size() && isHexDigit(text[at]);
         ++at) {
      value = value * 16 + (isDigit(text[at]) ? text[at] - '0' : toLower(text[at]) - 'a' + 10);
    }
    if (at < text.size() && isSpace(text[at])) skipOneSpace(text, at);
  } else {
    value = takeCodePoint(text, at);
  }
  const bool valid = value != 0 && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF);
  return valid ? value : kReplacement;
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view source) : source_(source) {}

  bool done() const { return at_ >= source_.size(); }

  Token next() {
    token_ = {};
    token_.begin = token_.valueBegin = token_.valueEnd = at_;
    token_.kind = consumeToken();
    token_.end = at_;
    return token_;
  }

 private:
  // Past the end, a byte that UTF-8 never holds.
  char peek(size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\xFF';
  }

  bool take(std::string_view expected) {
    if (!source_.substr(at_).starts_with(expected)) return false;
    at_ += expected.size();
    return true;
  }

  void skipWhile(bool (*test)(char)) {
    while (test(peek())) ++at_;
  }

  bool startsEscape(size_t ahead = 0) const {
    return peek(ahead) == '\\' && !isNewline(peek(ahead + 1));
  }

  bool isNameStart(size_t ahead) const {
    const char c = peek(ahead);
    if (static_cast<uint8_t>(c) < 0x80) return isLetter(c) || c == '_' || c == '\0';
    size_t offset = at_ + ahead;
    return offset < source_.size() && isNonAsciiIdent(takeCodePoint(source_, offset));
  }

  bool isNamePart(size_t ahead = 0) const {
    return isNameStart(ahead) || peek(ahead) == '-' || isDigit(peek(ahead));
  }

  bool startsIdent(size_t ahead = 0) const {
    if (peek(ahead) == '-' && peek(ahead + 1) == '-') return true;
    if (peek(ahead) == '-') ++ahead;
    return isNameStart(ahead) || startsEscape(ahead);
  }

  bool startsNumber() const {
    size_t ahead = peek() == '+' || peek() == '-' ? 1 : 0;
    if (peek(ahead) == '.') ++ahead;
    return isDigit(peek(ahead));
  }

  // One code point of a value, or one escape.
  void consumeValuePart() {
    const char c = peek();
    token_.isEscaped |= c == '\\' || c == '\0';
    takeCodePoint(source_, at_);
    if (c == '\\') takeEscape(source_, at_);
  }

  void consumeName() {
    token_.valueBegin = at_;
    while (isNamePart() || startsEscape()) consumeValuePart();
    token_.valueEnd = at_;
  }

  TokenKind consumeToken() {
    const char c = peek();
    if (isSpace(c)) {
      skipWhile(isSpace);
      return kWhitespace;
    }
    if (c == '/' && take("/*")) return consumeComment();
    if (c == '-' && take("-->")) return kCdc;
    if (c == '<' && take("<!--")) return kCdo;
    if (startsIdent()) return consumeIdentLike();
    if (startsNumber()) return consumeNumeric();
    takeCodePoint(source_, at_);
    switch (c) {
      case '"':
      case '\'':
        return consumeString(c);
      case '#':
        if (!isNamePart() && !startsEscape()) break;
        token_.isId = startsIdent();
        consumeName();
        return kHash;
      case '@':
        if (!startsIdent()) break;
        consumeName();
        return kAtKeyword;
      case ':':
        return kColon;
      case ';':
        return kSemicolon;
      case ',':
        return kComma;
      case '[':
        return kOpenSquare;
      case ']':
        return kCloseSquare;
      case '(':
        return kOpenParen;
      case ')':
        return kCloseParen;
      case '{':
        return kOpenCurly;
      case '}':
        return kCloseCurly;
      default:
        break;
    }
    token_.valueEnd = at_;
    return kDelim;
  }

  TokenKind consumeComment() {
    const size_t close = source_.find("*/", at_);
    token_.isUnclosed = close == std::string_view::npos;
    at_ = token_.isUnclosed ? source_.size() : close + 2;
    return kComment;
  }

  TokenKind consumeNumeric() {
    if (peek() == '+' || peek() == '-') ++at_;
    skipWhile(isDigit);
    const size_t integerEnd = at_;
    if (peek() == '.' && isDigit(peek(1))) {
      ++at_;
      skipWhile(isDigit);
    }
    const size_t exponent = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if (toLower(peek()) == 'e' && isDigit(peek(exponent))) {
      at_ += exponent;
      skipWhile(isDigit);
    }
    token_.isInteger = at_ == integerEnd;
    token_.valueBegin = token_.valueEnd = at_;
    if (!startsIdent()) return take("%") ? kPercentage : kNumber;
    consumeName();
    return kDimension;
  }

  TokenKind consumeString(char quote) {
    token_.valueBegin = at_;
    while (!done() && peek() != quote && !isNewline(peek())) {
      if (peek() == '\\' && !startsEscape()) {
        token_.isEscaped = true;
        skipOneSpace(source_, ++at_);
      } else {
        consumeValuePart();
      }
    }
    token_.valueEnd = at_;
    if (isNewline(peek())) return kBadString;
    token_.isUnclosed = !take({&quote, 1});
    return kString;
  }

  TokenKind consumeIdentLike() {
    consumeName();
    if (!take("(")) return kIdent;
    if (!equalsIgnoringCase(decodeValue(source_, token_), "url")) return kFunction;
    size_t ahead = 0;
    while (isSpace(peek(ahead))) ++ahead;
    if (peek(ahead) == '"' || peek(ahead) == '\'') return kFunction;
    at_ += ahead;
    return consumeUrl();
  }

  bool isUrlPart() const {
    const char c = peek();
    if (c == '\\') return startsEscape();
    return !done() && !isSpace(c) && !isNonPrintable(c) && !contains("\"'()", {&c, 1});
  }

  TokenKind consumeUrl() {
    token_.valueBegin = at_;
    while (isUrlPart()) consumeValuePart();
    token_.valueEnd = at_;
    skipWhile(isSpace);
    const bool wellFormed = done() || peek() == ')';
    while (!done() && peek() != ')') {
      const bool escape = startsEscape();
      ++at_;
      if (escape) takeEscape(source_, at_);
    }
    token_.isUnclosed = !take(")");
    return wellFormed ? kUrl : kBadUrl;
  }

  std::string_view source_;
  size_t at_ = 0;
  Token token_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  tokens.reserve(source.size() / 3 + 4);
  for (Tokenizer tokenizer(source); !tokenizer.done();) tokens.push_back(tokenizer.next());
  return tokens;
}

std::string decodeValue(std::string_view source, const Token& token) {
  const std::string_view raw = source.substr(token.valueBegin, token.valueEnd - token.valueBegin);
  if (!token.isEscaped) return std::string(raw);
  std::string value;
  for (size_t at = 0; at < raw.size();) {
    const char c = raw[at++];
    if (c == '\0') {
      appendCodePoint(value, kReplacement);
    } else if (c != '\\') {
      value += c;
    } else if (at < raw.size() && isNewline(raw[at])) {
      skipOneSpace(raw, at);
    } else if (at < raw.size() || token.kind != kString) {
      appendCodePoint(value, takeEscape(raw, at));
    }
  }
  return value;
}

double numericValue(std::string_view source, const Token& token) {
  const std::string digits(source.substr(token.begin, token.valueBegin - token.begin));
  return std::strtod(digits.c_str(), nullptr);
}

bool isHexColor(std::string_view digits) {
  const size_t count = digits.size();
  return (count == 3 || count == 4 || count == 6 || count == 8) &&
         std::ranges::all_of(digits, isHexDigit);
}

}  // namespace fuzzer::css
