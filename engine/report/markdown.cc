#include "engine/report/markdown.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace fuzzer::markdown {
namespace {

std::string oneLine(std::string_view text) { return replaceAll(printable(text), "\n", "\\n"); }

// More backticks than the text has in a row.
std::string ticksAround(std::string_view text, size_t least) {
  for (size_t run = 0; const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

bool isOrdinaryWord(std::string_view word) {
  if (word.starts_with('(')) word.remove_prefix(1);
  while (!word.empty() && contains(".,:;)", word.substr(word.size() - 1))) word.remove_suffix(1);
  return !contains(lowercase(word), "www.") && std::ranges::all_of(word, [](char c) {
    return isLetter(c) || isDigit(c) || contains("-'.", {&c, 1});
  });
}

}  // namespace

std::string fenced(std::string_view language, std::string_view text) {
  const std::string ticks = ticksAround(text, 3);
  return cat(ticks, language, '\n', trimEnd(text), '\n', ticks, '\n');
}

std::string code(std::string_view text) {
  const std::string ticks = ticksAround(text, 1);
  const std::string_view padding = ticks.size() > 1 ? " " : "";
  return cat(ticks, padding, oneLine(text), padding, ticks);
}

std::string plain(std::string_view text) {
  const std::string line = oneLine(text);
  const auto inWord = [&](size_t at) {
    return at < line.size() && (isLetter(line[at]) || isDigit(line[at]));
  };
  std::string out;
  for (size_t at = 0; at < line.size(); ++at) {
    // An underscore within a word is no emphasis.
    if (contains("\\`*[]<>&~", {&line[at], 1}) ||
        (line[at] == '_' && !(inWord(at - 1) && inWord(at + 1)))) {
      out += '\\';
    }
    out += line[at];
  }
  return out;
}

std::string prose(std::string_view text) {
  std::vector<std::string_view> parts = split(text, "`");
  if (parts.size() % 2 == 0 || contains(text, "``")) parts = {text};
  std::string out;
  // Spans that touched would run together.
  const auto addCode = [&](std::string_view part) {
    out += cat(out.ends_with('`') ? " " : "", code(part));
  };
  for (size_t index = 0; index < parts.size(); ++index) {
    if (index % 2 == 1) {
      addCode(parts[index]);
      continue;
    }
    for (bool isFirst = true; const std::string_view word : split(parts[index], " ")) {
      if (!std::exchange(isFirst, false)) out += ' ';
      if (isOrdinaryWord(word)) {
        out += word;
      } else {
        addCode(word);
      }
    }
  }
  return out;
}

std::string row(const std::vector<std::string>& cells) {
  std::string out = "|";
  for (const std::string& cell : cells) out += cat(' ', replaceAll(cell, "|", "\\|"), " |");
  return out + '\n';
}

std::string tableHead(const std::vector<std::string>& titles) {
  return row(titles) + row(std::vector<std::string>(titles.size(), "---"));
}

}  // namespace fuzzer::markdown
