#include "engine/archive/sidecar.h"

#include <algorithm>

#include "engine/archive/result_cell.h"
#include "engine/base/text.h"
#include "engine/report/markdown.h"

namespace fuzzer::archive {
namespace {

std::string withoutTrailingSpace(std::string_view text) {
  const std::string normalized = withUnixNewlines(trimEnd(text));
  std::vector<std::string_view> lines = split(normalized, "\n");
  std::ranges::transform(lines, lines.begin(), trimEnd);
  return join(lines, "\n");
}

void checkResults(const Section& section, const Results& results, const std::string& file,
                  GateReport& report) {
  constexpr std::string_view kComplete =
      "Parser Results must be a table of Parser and Result, with every parser";
  const auto table = std::ranges::find_if(section.tables, [](const Table& each) {
    return each.column({"Parser"}) && each.column({"Result"});
  });
  if (table == section.tables.end()) {
    report.fail(kComplete, file, "there is no such table");
    return;
  }
  const auto parserColumn = table->column({"Parser"});
  for (const Result& result : results) {
    const auto row = std::ranges::find_if(table->rows, [&](const Table::Row& each) {
      return labelsTool(Table::cell(each, parserColumn), result.tool);
    });
    if (row == table->rows.end()) {
      report.fail(kComplete, file, cat("there is no row for ", markdown::toolTitle(result.tool)));
    } else if (const auto wrong =
                   checkResultCell(Table::cell(*row, table->column({"Result"})), result)) {
      report.fail("Parser Results must match the replay", file, *wrong);
    }
  }
}

}  // namespace

void checkSidecar(const MarkdownDocument& note, const Observation& replayed,
                  const std::string& file, GateReport& report) {
  if (!note.firstCssFence ||
      withoutTrailingSpace(*note.firstCssFence) != withoutTrailingSpace(replayed.source)) {
    report.fail("A note's first css block must equal its case", file,
                note.firstCssFence ? "the reproduction differs" : "there is no css block");
  }
  constexpr std::string_view kSections = "A note must have its sections";
  for (const std::string_view title : {"Minimal Reproduction", "Parser Results"}) {
    if (note.section(title) == nullptr)
      report.fail(kSections, file, cat("\"## ", title, "\" is missing"));
  }
  if (std::ranges::none_of(std::array{"Spec Context", "Triage Note"}, [&](const char* title) {
        return note.section(title) != nullptr && note.section(title)->hasText;
      })) {
    report.fail(kSections, file, R"("## Spec Context" or "## Triage Note" is missing or empty)");
  }
  if (const Section* results = note.section("Parser Results"))
    checkResults(*results, replayed.results, file, report);
}

std::string writeSidecar(std::string_view title, const Observation& replayed,
                         std::string_view triage) {
  std::string note =
      cat("# ", title, "\n\n## Minimal Reproduction\n\n", markdown::fenced("css", replayed.source),
          "\n## Parser Results\n\n", markdown::tableHead({"Parser", "Result"}));
  for (const Result& result : replayed.results) {
    note += markdown::row({std::string(markdown::toolTitle(result.tool)), writeResultCell(result)});
  }
  return cat(note, "\n## Triage Note\n\n", triage, '\n');
}

}  // namespace fuzzer::archive
