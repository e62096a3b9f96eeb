#include "engine/triage/fingerprint.h"

#include <algorithm>
#include <array>

#include "engine/base/hash.h"
#include "engine/base/text.h"

namespace fuzzer {
namespace {

// In a pattern, `#` stands for digits, `$` for the inside of a quoted string, `*` for the shortest
// text that lets the rest match, and `\n` for the end of the line. Letter case is ignored.
struct Blank {
  std::string_view pattern;
  std::string_view replacement;
};

// The names of functions and at-rules stay: they tell one missing feature from another.
constexpr std::array kBlanks = {
    Blank{"<css input>:#:#: ", "<css input>:"},
    Blank{"<css input>:#:# ", "<css input>:"},
    Blank{"(#:#)", "(line:column)"},
    Blank{"line #, column #", "line:column"},
    Blank{"(#) panicked", "panicked"},
    Blank{"Unknown word* (#:#)\n", "Unknown word (line:column)"},
    Blank{"Unknown word*\n", "Unknown word"},
    Blank{"Ident(\"$\")", "Ident(…)"},
    Blank{"Hash(\"$\")", "Hash(…)"},
    Blank{"String(\"$\")", "String(…)"},
    Blank{"Url(\"$\")", "Url(…)"},
    Blank{"Comment(\"$\")", "Comment(…)"},
    Blank{"WhiteSpace(\"$\")", "WhiteSpace(…)"},
    Blank{"{ has_sign*}", "{ … }"},
};

constexpr size_t kNoMatch = std::string_view::npos;

// Where a match of the pattern that starts at `at` ends.
size_t matchEnd(std::string_view pattern, std::string_view text, size_t at) {
  for (size_t index = 0; index < pattern.size(); ++index) {
    const char wanted = pattern[index];
    const size_t start = at;
    if (wanted == '*') {
      size_t end = kNoMatch;
      while (end == kNoMatch && at <= text.size()) {
        end = matchEnd(pattern.substr(index + 1), text, at++);
      }
      return end;
    }
    if (wanted == '#') {
      while (at < text.size() && isDigit(text[at])) ++at;
      if (at == start) return kNoMatch;
    } else if (wanted == '$') {
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    } else if (wanted == '\n') {
      return at == text.size() ? at : kNoMatch;
    } else if (at < text.size() && toLower(text[at]) == toLower(wanted)) {
      ++at;
    } else {
      return kNoMatch;
    }
  }
  return at;
}

}  // namespace

std::string stableMessage(std::string_view message) {
  const std::string_view line = firstLine(message);
  std::string out;
  for (size_t at = 0; at < line.size();) {
    size_t end = kNoMatch;
    const auto* blank = std::ranges::find_if(kBlanks, [&](const Blank& each) {
      return toLower(each.pattern[0]) == toLower(line[at]) &&
             (end = matchEnd(each.pattern, line, at)) != kNoMatch;
    });
    if (blank == kBlanks.end()) {
      out += line[at++];
    } else {
      out += blank->replacement;
      at = end;
    }
  }
  return out;
}

bool sameOutcome(const Result& a, const Result& b) {
  return a.status == b.status &&
         (a.message == b.message || stableMessage(a.message) == stableMessage(b.message));
}

std::string resultFingerprint(const Results& results) {
  std::vector<std::string> entries;
  for (const Result& result : results) {
    if (result.status == Status::kUnsupported) continue;
    const std::string message = stableMessage(result.message);
    entries.push_back(
        cat(result.tool, ':', nameOf(result.status), message.empty() ? "" : ":", message));
  }
  std::ranges::sort(entries);
  return join(entries, "|");
}

std::string normalizedSource(std::string_view source) { return withUnixNewlines(trim(source)); }

std::string sourceFingerprint(std::string_view source, const Results& results) {
  return cat(hexHashOf(normalizedSource(source)), ':', resultFingerprint(results));
}

}  // namespace fuzzer
