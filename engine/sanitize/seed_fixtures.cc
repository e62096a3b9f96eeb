#include <algorithm>
#include <charconv>

#include "engine/base/error.h"
#include "engine/sanitize/seed_formats.h"

namespace fuzzer::sanitize {
namespace {

bool isQuote(char c) { return c == '"' || c == '\'' || c == '`'; }
bool isWordByte(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '$'; }

// Knows JavaScript's comments, words and strings, which is all that a file of data needs.
class FixtureReader {
 public:
  explicit FixtureReader(std::string_view text) : text_(text), rest_(text) {}

  std::vector<MarkupSeed> read() {
    std::vector<MarkupSeed> seeds;
    while (skipBlanks(), !rest_.empty()) {
      if (token() == "payload" && takes(":")) seeds.push_back({payload()});
    }
    return seeds;
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    const std::string_view before = text_.substr(0, text_.size() - rest_.size());
    throw Error("line ", std::ranges::count(before, '\n') + 1, ": ", problem);
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skipBlanks() {
    while (!rest_.empty()) {
      if (isSpace(rest_.front())) {
        take(1);
      } else if (rest_.starts_with("//")) {
        take(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        const size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) fail("a comment does not end");
        take(end + 2);
      } else {
        return;
      }
    }
  }

  bool takes(std::string_view mark) {
    skipBlanks();
    return rest_.starts_with(mark) && !take(mark.size()).empty();
  }

  std::string token() {
    if (isQuote(rest_.front())) return string();
    const size_t length = std::ranges::find_if_not(rest_, isWordByte) - rest_.begin();
    return std::string(take(std::max<size_t>(length, 1)));
  }

  std::string payload() {
    std::string value;
    do {
      skipBlanks();
      if (rest_.empty() || !isQuote(rest_.front())) fail("a payload is no string literal");
      value += string();
    } while (takes("+"));
    if (!takes(",") && !takes("}")) fail("a payload is no string literal");
    return value;
  }

  std::string string() {
    const std::string_view quote = take(1);
    std::string value;
    while (!rest_.starts_with(quote)) {
      if (rest_.empty() || (rest_.front() == '\n' && quote != "`")) fail("a string does not end");
      if (quote == "`" && rest_.starts_with("${")) fail("a template literal has code in it");
      if (const std::string_view byte = take(1); byte != "\\") {
        value += byte;
      } else if (!rest_.empty()) {
        appendEscape(value);
      }
    }
    take(1);
    return value;
  }

  char32_t hex(size_t length) {
    const std::string_view digits = take(length);
    uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
    if (error != std::errc() || end != digits.end() || value > 0x10FFFF)
      fail("an escape is malformed");
    return value;
  }

  // What follows `\u`.
  char32_t codeUnit() {
    if (!rest_.starts_with('{')) return hex(4);
    take(1);
    const char32_t value = hex(rest_.find('}'));
    take(1);
    return value;
  }

  void appendUnicode(std::string& value) {
    const auto isHigh = [](char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; };
    const auto isLow = [](char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; };
    char32_t point = codeUnit();
    if (const std::string_view before = rest_; isHigh(point) && rest_.starts_with("\\u")) {
      take(2);
      if (const char32_t low = codeUnit(); isLow(low)) {
        point = 0x10000 + ((point - 0xD800) << 10) + (low - 0xDC00);
      } else {
        rest_ = before;
      }
    }
    appendCodePoint(value, isHigh(point) || isLow(point) ? 0xFFFD : point);
  }

  void appendEscape(std::string& value) {
    constexpr std::string_view kLetters = "0bfnrtv";
    constexpr std::string_view kMeanings("\0\b\f\n\r\t\v", kLetters.size());
    const char letter = take(1).front();
    if (letter == 'u') {
      appendUnicode(value);
    } else if (letter == 'x') {
      appendCodePoint(value, hex(2));
    } else if (const size_t index = kLetters.find(letter); index != std::string_view::npos) {
      value += kMeanings[index];
    } else if (letter != '\n') {
      value += letter;
    }
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

std::vector<MarkupSeed> parseFixtures(std::string_view text) { return FixtureReader(text).read(); }

}  // namespace fuzzer::sanitize
