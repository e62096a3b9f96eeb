#include "engine/archive/result_cell.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/report/markdown.h"

namespace fuzzer::archive {
namespace {

// In the order of Status.
constexpr auto kVerbs = std::to_array<std::string_view>(
    {"accepts", "accepts with errors", "rejects", "crashes", "times out", "unsupported"});

bool needsSnippet(Status status) {
  return status != Status::kAccepted && status != Status::kUnsupported;
}

// Without backticks, and with each run of whitespace as one space.
std::string comparable(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c != '`' && !(isSpace(c) && out.ends_with(' '))) out += isSpace(c) ? ' ' : c;
  }
  return std::string(trim(out));
}

bool occursIn(std::string_view snippet, std::string_view message) {
  const std::string line = comparable(firstLine(message));
  size_t at = 0;
  return std::ranges::all_of(split(snippet, "..."), [&](std::string_view raw) {
    const std::string piece = comparable(raw);
    at = line.find(piece, at);
    if (at == std::string::npos) return false;
    at += piece.size();
    return true;
  });
}

// The start of the message, up to whatever would not come back from a table unchanged.
std::string snippetOf(const Result& result) {
  if (result.status == Status::kTimedOut) return "Timed out";
  const std::string line = comparable(firstLine(result.message));
  const std::string shown = printable(line);
  size_t size = std::ranges::mismatch(line, shown).in1 - line.begin();
  size = std::min({size, line.find("\\|"), line.find("...")});
  return size == line.size() && size > 0 ? line : line.substr(0, size) + "...";
}

}  // namespace

std::string writeResultCell(const Result& result) {
  const std::string_view verb = kVerbs.at(static_cast<size_t>(result.status));
  return needsSnippet(result.status) ? cat(verb, ": ", markdown::code(snippetOf(result)))
                                     : cat(verb);
}

std::optional<std::string> checkResultCell(std::string_view cell, const Result& result) {
  const std::string actual =
      cat(result.tool, " replays as ", nameOf(result.status),
          result.message.empty() ? "" : cat(" (", firstLine(result.message), ')'));
  for (size_t index = 0; index < kVerbs.size(); ++index) {
    const auto status = static_cast<Status>(index);
    if (!lowercase(cell).starts_with(kVerbs[index])) continue;
    std::string_view snippet = trim(cell.substr(kVerbs[index].size()));
    if (!needsSnippet(status) && !snippet.empty()) continue;
    if (snippet.starts_with(':')) snippet = trim(snippet.substr(1));
    if (status == Status::kAccepted && parserAccepts(result)) return std::nullopt;
    if (status != result.status) return cat("it says \"", kVerbs[index], "\", but ", actual);
    if (needsSnippet(status) && snippet.empty())
      return cat("it quotes no snippet of the message; ", actual);
    if (!occursIn(snippet, result.message))
      return cat("its snippet \"", snippet, "\" is not in the message; ", actual);
    return std::nullopt;
  }
  return cat('"', cell, "\" is no result for ", result.tool,
             "; write one of: ", join(kVerbs, ", "));
}

bool labelsTool(std::string_view label, std::string_view adapter) {
  const std::string lower = lowercase(label) + ' ';
  return lower.starts_with(lowercase(markdown::toolTitle(adapter)) + ' ') ||
         lower.starts_with(lowercase(adapter) + ' ');
}

bool parserAccepts(const Result& result) {
  return result.status == Status::kAccepted || result.operation == Operation::kFormat;
}

}  // namespace fuzzer::archive
