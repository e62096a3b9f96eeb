// Tokens of CSS Syntax 3, https://drafts.csswg.org/css-syntax-3/#tokenization
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer::css {

enum class TokenKind : uint8_t {
  kIdent,
  kFunction,
  kAtKeyword,
  kHash,
  kString,
  kBadString,
  kUrl,
  kBadUrl,
  kDelim,
  kNumber,
  kPercentage,
  kDimension,
  kWhitespace,
  kComment,  // The spec drops comments. We keep them, so that tokens cover every byte.
  kCdo,
  kCdc,
  kColon,
  kSemicolon,
  kComma,
  kOpenSquare,
  kCloseSquare,
  kOpenParen,
  kCloseParen,
  kOpenCurly,
  kCloseCurly,
};

struct Token {
  TokenKind kind{};
  bool isInteger = false;   // Numeric tokens: written without a point or an exponent.
  bool isId = false;        // Hashes: the name would be an identifier.
  bool isEscaped = false;   // The value is not simply a slice of the source.
  bool isUnclosed = false;  // Strings, urls and comments that the end of the input cut short.
  uint32_t begin = 0;       // Byte offsets into the source.
  uint32_t end = 0;
  // Where the token's value is spelled: the name, the unit, or the contents of a string or url.
  // A numeric token's number is spelled in [begin, valueBegin).
  uint32_t valueBegin = 0;
  uint32_t valueEnd = 0;

  bool isTrivia() const { return kind == TokenKind::kWhitespace || kind == TokenKind::kComment; }
  bool isNumeric() const { return kind >= TokenKind::kNumber && kind <= TokenKind::kDimension; }
  bool isOpener() const {
    return kind == TokenKind::kFunction || kind == TokenKind::kOpenSquare ||
           kind == TokenKind::kOpenParen || kind == TokenKind::kOpenCurly;
  }
  bool isCloser() const {
    return kind == TokenKind::kCloseSquare || kind == TokenKind::kCloseParen ||
           kind == TokenKind::kCloseCurly;
  }
};

// Never fails. `source` is valid UTF-8 of under 4 GiB; the tokens tile it exactly.
// Unicode ranges are not tokens here: the spec reads them again from the source text.
std::vector<Token> tokenize(std::string_view source);

// The token's value with its escapes resolved.
std::string decodeValue(std::string_view source, const Token& token);
// The value of a numeric token; infinite if it is too large for a double.
double numericValue(std::string_view source, const Token& token);
// Whether the value of a hash token is a colour.
bool isHexColor(std::string_view digits);

}  // namespace fuzzer::css
