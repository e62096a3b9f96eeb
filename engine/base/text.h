// Small string helpers. Text is UTF-8 throughout; letter case and whitespace mean ASCII.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer {

inline constexpr std::string_view kBom = "\uFEFF";

// Joins strings, characters and integers.
template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  const auto append = [&out]<class Part>(const Part& part) {
    if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
      out += std::to_string(part);
    } else {
      out += part;
    }
  };
  (append(parts), ...);
  return out;
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string out;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) out += separator;
    out += part;
    first = false;
  }
  return out;
}

constexpr bool isSpace(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f';
}
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char toLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr char toUpper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }
constexpr bool isLetter(char c) { return toLower(c) >= 'a' && toLower(c) <= 'z'; }
constexpr bool isHexDigit(char c) { return isDigit(c) || (toLower(c) >= 'a' && toLower(c) <= 'f'); }
// Whether the byte continues a UTF-8 sequence, so that text must not be cut before it.
constexpr bool isContinuationByte(char c) { return (static_cast<uint8_t>(c) & 0xC0) == 0x80; }

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Whether `word` is one of `words`, which have single spaces between them.
bool isOneOf(std::string_view word, std::string_view words);

std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
bool hasUppercase(std::string_view text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
std::string_view trimEnd(std::string_view text);
// The first line of the trimmed text, trimmed.
std::string_view firstLine(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
// CRLF and CR become LF.
std::string withUnixNewlines(std::string_view text);
// `value` with exactly `decimals` digits after the point.
std::string fixed(double value, int decimals);
// Two digits, in lower case.
std::string hexOf(char byte);
// At most so many bytes of the text, and an ellipsis if there were more.
std::string abridged(std::string_view text, size_t bytes);
// "1 case", "2 cases".
std::string counted(uint64_t count, std::string_view noun);

void appendCodePoint(std::string& out, char32_t codePoint);
// The code point that starts at `offset`, which then moves past it. `text` must be valid UTF-8.
char32_t takeCodePoint(std::string_view text, size_t& offset);

// Spells out every control character but tab and newline, so that a terminal cannot act on it.
std::string printable(std::string_view text);

}  // namespace fuzzer
