#include "engine/archive/markdown_document.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/base/text.h"

namespace fuzzer::archive {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t runLength(std::string_view text, size_t at) {
  return std::min(text.find_first_not_of(text[at], at), text.size()) - at;
}

// Where the last run of backticks of each length starts.
using LastRuns = std::map<size_t, size_t>;

size_t nextRun(std::string_view line, size_t run) {
  return line.find('`', run + runLength(line, run));
}

LastRuns lastRunsIn(std::string_view line) {
  LastRuns last;
  for (size_t at = line.find('`'); at != kNowhere; at = nextRun(line, at))
    last[runLength(line, at)] = at;
  return last;
}

// Where the code span that starts at `at` ends; just after its backticks if nothing closes them.
size_t codeSpanEnd(std::string_view line, size_t at, const LastRuns& lastRuns) {
  const size_t ticks = runLength(line, at);
  if (lastRuns.at(ticks) == at) return at + ticks;
  size_t close = nextRun(line, at);
  while (runLength(line, close) != ticks) close = nextRun(line, close);
  return close + ticks;
}

struct Inline {
  std::vector<std::string> cells{1};  // The text between bars.
  std::vector<std::string> targets;
};

// `<a b.css> "title"` and `a.css "title"` give the path alone.
std::string_view targetOf(std::string_view destination) {
  destination = trim(destination);
  if (destination.starts_with('<')) return destination.substr(1, destination.find('>') - 1);
  return destination.substr(0, destination.find(" \""));
}

Inline readInline(std::string_view line) {
  Inline read;
  // With these, no search for a closer runs to the end of the line in vain.
  const LastRuns lastRuns = lastRunsIn(line);
  const size_t pastLastParen = line.rfind(')') + 1;
  size_t bracket = kNowhere;  // Of an open link, in the current cell.
  for (size_t at = 0; at < line.size();) {
    std::string& cell = read.cells.back();
    const char c = line[at];
    if (c == '`') {
      const size_t end = codeSpanEnd(line, at, lastRuns);
      cell += replaceAll(replaceAll(line.substr(at, end - at), "`", ""), "\\|", "|");
      at = end;
    } else if (line.substr(at).starts_with("\\|")) {
      cell += '|';
      at += 2;
    } else if (c == '|') {
      read.cells.emplace_back();
      bracket = kNowhere;
      ++at;
    } else if (bracket != kNowhere && line.substr(at).starts_with("](") && at < pastLastParen) {
      const size_t close = line.find(')', at);
      read.targets.emplace_back(targetOf(line.substr(at + 2, close - at - 2)));
      cell.erase(std::exchange(bracket, kNowhere), 1);
      at = close + 1;
    } else {
      if (c == '[') bracket = cell.size();
      cell += line[at++];
    }
  }
  return read;
}

bool isRule(const Table::Row& row) {
  return std::ranges::all_of(row.cells, [](const std::string& cell) {
    return contains(cell, "-") && cell.find_first_not_of("-: ") == kNowhere;
  });
}

void addRow(Section& section, size_t line, const std::vector<std::string>& parts) {
  Table::Row row{line};
  for (size_t index = 1; index + 1 < parts.size(); ++index)
    row.cells.emplace_back(trim(parts[index]));
  if (section.tables.empty() || section.tables.back().endLine != line) {
    section.tables.push_back({std::move(row)});
  } else if (line != section.tables.back().head.line + 1 || !isRule(row)) {
    section.tables.back().rows.push_back(std::move(row));
  }
  section.tables.back().endLine = line + 1;
}

}  // namespace

std::optional<size_t> Table::column(std::initializer_list<std::string_view> titles) const {
  for (const std::string_view title : titles) {
    for (size_t index = 0; index < head.cells.size(); ++index) {
      if (equalsIgnoringCase(head.cells[index], title)) return index;
    }
  }
  return std::nullopt;
}

std::string Table::cell(const Row& row, std::optional<size_t> column) {
  return column && *column < row.cells.size() ? row.cells[*column] : "";
}

MarkdownDocument::MarkdownDocument(std::string_view text) : sections(1) {
  const std::string normalized = withUnixNewlines(text);
  std::string_view fence;
  bool inFirstCss = false;
  size_t number = 0;
  for (const std::string_view raw : split(normalized, "\n")) {
    const std::string_view line = trim(raw);
    const size_t run = line.empty() ? 0 : runLength(line, 0);
    if (!fence.empty()) {
      if (line.starts_with(fence) && run == line.size()) {
        fence = {};
      } else if (inFirstCss) {
        *firstCssFence += cat(raw, '\n');
      }
    } else if (line.starts_with("~~~") ||
               (line.starts_with("```") && !contains(line.substr(run), "`"))) {
      fence = line.substr(0, run);
      inFirstCss =
          !firstCssFence && equalsIgnoringCase(split(trim(line.substr(run)), " ")[0], "css");
      if (inFirstCss) firstCssFence.emplace();
      sections.back().hasText = true;
    } else {
      Inline read = readInline(line);
      if (line.starts_with("# ") || line.starts_with("## ")) {
        sections.push_back(
            {static_cast<int>(run), std::string(trim(join(read.cells, "|").substr(run)))});
      } else if (!line.empty()) {
        sections.back().hasText = true;
      }
      if (line.size() > 1 && line.starts_with('|') && line.ends_with('|')) {
        addRow(sections.back(), number, read.cells);
      }
      for (std::string& target : read.targets)
        links.push_back({std::move(target), number, sections.size() - 1});
    }
    sections.back().endLine = ++number;
  }
  endsInFence = !fence.empty();
}

const Section* MarkdownDocument::section(std::string_view title) const {
  const auto found = std::ranges::find_if(sections, [&](const Section& each) {
    return each.level == 2 && equalsIgnoringCase(each.title, title);
  });
  return found == sections.end() ? nullptr : &*found;
}

}  // namespace fuzzer::archive
