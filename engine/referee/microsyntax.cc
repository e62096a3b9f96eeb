#include "engine/referee/microsyntax.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "engine/base/text.h"

namespace fuzzer::referee {
namespace {

std::string_view takeWhile(std::string_view& text, bool (*test)(char)) {
  const auto count = static_cast<size_t>(std::ranges::find_if_not(text, test) - text.begin());
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(count);
  return taken;
}

bool takeOneOf(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::optional<uint32_t> codePointOf(std::string_view digits) {
  if (digits.empty() || digits.size() > 6 || !std::ranges::all_of(digits, isHexDigit)) return {};
  uint32_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
  return value <= 0x10FFFF ? std::optional(value) : std::nullopt;
}

bool takePathNumber(std::string_view& text) {
  takeOneOf(text, "+-");
  size_t digits = takeWhile(text, isDigit).size();
  if (takeOneOf(text, ".")) digits += takeWhile(text, isDigit).size();
  if (digits == 0) return false;
  if (!takeOneOf(text, "eE")) return true;
  takeOneOf(text, "+-");
  return !takeWhile(text, isDigit).empty();
}

// The arguments of a command, once or more. In `shape`, `n` is a number and `f` a flag.
bool takePathArguments(std::string_view& text, std::string_view shape) {
  for (bool goesOn = !shape.empty(); goesOn;) {
    bool endsInComma = false;
    for (const char argument : shape) {
      if (!(argument == 'f' ? takeOneOf(text, "01") : takePathNumber(text))) return false;
      takeWhile(text, isSpace);
      endsInComma = takeOneOf(text, ",");
      takeWhile(text, isSpace);
    }
    goesOn = endsInComma || (!text.empty() && !isLetter(text.front()));
  }
  return true;
}

constexpr bool isNamePart(char c) {
  return isLetter(c) || isDigit(c) || c == '-' || c == '_' || static_cast<uint8_t>(c) >= 0x80;
}

// The box around the cells of one name.
struct Area {
  size_t top = SIZE_MAX;
  size_t left = SIZE_MAX;
  size_t bottom = 0;
  size_t right = 0;
  size_t cells = 0;

  void add(size_t row, size_t column) {
    *this = {std::min(top, row), std::min(left, column), std::max(bottom, row + 1),
             std::max(right, column + 1), cells + 1};
  }
  bool isFilled() const { return cells == (bottom - top) * (right - left); }
};

}  // namespace

bool isUnicodeRange(std::string_view text) {
  if (!takeOneOf(text, "uU") || !takeOneOf(text, "+")) return false;
  const std::string_view digits = takeWhile(text, isHexDigit);
  if (takeOneOf(text, "-")) {
    const auto first = codePointOf(digits);
    const auto last = codePointOf(text);
    return first && last && *first <= *last;
  }
  const size_t wildcards = takeWhile(text, [](char c) { return c == '?'; }).size();
  return text.empty() && codePointOf(cat(digits, std::string(wildcards, 'F')));
}

bool isPathData(std::string_view text) {
  constexpr std::string_view kCommands = "mlhvcsqtaz";
  constexpr std::array<std::string_view, kCommands.size()> kShapes{
      "nn", "nn", "n", "n", "nnnnnn", "nnnn", "nnnn", "nn", "nnnffnn", ""};
  text = trim(text);
  if (text.empty() || toLower(text.front()) != 'm') return false;
  while (!text.empty()) {
    const size_t command = kCommands.find(toLower(text.front()));
    text.remove_prefix(1);
    takeWhile(text, isSpace);
    if (command == std::string_view::npos || !takePathArguments(text, kShapes[command])) {
      return false;
    }
  }
  return true;
}

bool areGridAreas(std::span<const std::string_view> rows) {
  std::map<std::string_view, Area> areas;
  size_t width = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    size_t column = 0;
    for (std::string_view rest = trim(rows[row]); !rest.empty(); takeWhile(rest, isSpace)) {
      if (const std::string_view name = takeWhile(rest, isNamePart); !name.empty()) {
        areas[name].add(row, column);
      } else if (takeWhile(rest, [](char c) { return c == '.'; }).empty()) {
        return false;
      }
      ++column;
    }
    if (column == 0 || (row > 0 && column != width)) return false;
    width = column;
  }
  return std::ranges::all_of(areas, [](const auto& each) { return each.second.isFilled(); });
}

}  // namespace fuzzer::referee
