#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace fuzzer {

bool isOneOf(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return !contains(word, " ");
  }
  return false;
}

std::string lowercase(std::string_view text) {
  std::string out(text);
  std::ranges::transform(out, out.begin(), toLower);
  return out;
}

std::string uppercase(std::string_view text) {
  std::string out(text);
  std::ranges::transform(out, out.begin(), toUpper);
  return out;
}

bool hasUppercase(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c != toLower(c); });
}

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, toLower, toLower);
}

std::string_view trimEnd(std::string_view text) {
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  return trimEnd(text);
}

std::string_view firstLine(std::string_view text) {
  text = trim(text);
  return trimEnd(text.substr(0, text.find_first_of("\r\n")));
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  return join(split(text, from), to);
}

std::string withUnixNewlines(std::string_view text) {
  if (!contains(text, "\r")) return std::string(text);
  return replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n");
}

std::string fixed(double value, int decimals) {
  std::array<char, 400> digits;
  const auto written =
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals);
  return {digits.begin(), written.ptr};
}

std::string hexOf(char byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  const auto value = static_cast<uint8_t>(byte);
  return {kDigits[value >> 4], kDigits[value & 15]};
}

std::string abridged(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && isContinuationByte(text[bytes])) --bytes;
  return cat(text.substr(0, bytes), "…");
}

std::string counted(uint64_t count, std::string_view noun) {
  return cat(count, ' ', noun, count == 1 ? "" : "s");
}

void appendCodePoint(std::string& out, char32_t codePoint) {
  if (codePoint < 0x80) {
    out += static_cast<char>(codePoint);
    return;
  }
  int trailing = 1 + (codePoint >= 0x800 ? 1 : 0) + (codePoint >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xFF80U >> trailing) | (codePoint >> (6 * trailing)));
  while (trailing-- > 0) out += static_cast<char>(0x80 | ((codePoint >> (6 * trailing)) & 0x3F));
}

char32_t takeCodePoint(std::string_view text, size_t& offset) {
  const auto lead = static_cast<uint8_t>(text[offset++]);
  if (lead < 0x80) return lead;
  char32_t codePoint = lead & (0xFFU >> std::countl_one(lead));
  while (offset < text.size() && isContinuationByte(text[offset])) {
    codePoint = (codePoint << 6) | (static_cast<uint8_t>(text[offset++]) & 0x3F);
  }
  return codePoint;
}

std::string printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<uint8_t>(text[at]);
    const bool c1 =
        byte == 0xC2 && at + 1 < text.size() && (static_cast<uint8_t>(text[at + 1]) & 0xE0) == 0x80;
    if (c1) byte = static_cast<uint8_t>(text[++at]);
    if (c1 || byte == 0x7F || (byte < 0x20 && byte != '\n' && byte != '\t')) {
      out += cat("\\x", hexOf(text[at]));
    } else {
      out += text[at];
    }
  }
  return out;
}

}  // namespace fuzzer
