// The Markdown of a cases repository: its README, its notes and their result cells.
#include <algorithm>

#include "engine/archive/readme.h"
#include "engine/archive/result_cell.h"
#include "engine/archive/sidecar.h"
#include "tests/libfuzzer/harness.h"

namespace fuzzer {
namespace {

using namespace archive;

constexpr const char* kCase = "cases/high/oxc-001-a.css";

Results rejection(std::string_view message) {
  return {{.tool = "postcss"},
          {.status = Status::kRejected, .message = std::string(message), .tool = "oxc-css-parser"}};
}

void checkDocument(const MarkdownDocument& document, std::string_view text) {
  const size_t lines = std::ranges::count(withUnixNewlines(text), '\n') + 1;
  size_t line = 0;
  for (const Section& section : document.sections) {
    for (const Table& table : section.tables) {
      require(line <= table.head.line && table.head.line < table.endLine, "tables are in order");
      for (const Table::Row& row : table.rows) {
        require(table.head.line < row.line && row.line < table.endLine, "a row is in its table");
      }
      line = table.endLine;
    }
    require(line <= section.endLine && isUtf8(section.title), "a section holds its tables");
    line = section.endLine;
  }
  require(line == lines, "the sections cover every line");
  for (const MarkdownLink& link : document.links) {
    require(link.line < document.sections.at(link.section).endLine, "a link is in its section");
  }
}

void checkAsReadme(std::string_view text) {
  static const fs::path folder = fs::path(SOURCE_DIR) / "build/libfuzzer/repository";
  if (!fs::exists(folder / kCase)) replaceFile(folder / kCase, "a{}");
  fs::remove(folder / "README.md");
  createFile(folder / "README.md", cat(kBom, text));
  const Results results = rejection("no");
  GateReport report("README");
  const size_t links =
      checkReadme({folder / "cases", ""}, {{kCase, {results, "OXC-001: A"}}}, report);
  require(links > 0 || !report.passed(), "a README without the case fails");

  const std::string added = unlessRefused([&] {
                              const ReadmeRow row{"OXC-001", "high", kCase, "A", results};
                              return withRows(text, {&row, 1});
                            }).value_or("");
  const auto countIn = [](std::string_view readme) {
    return std::ranges::count(MarkdownDocument(readme).links, kCase, &MarkdownLink::target);
  };
  require(added.empty() || countIn(added) == countIn(text) + 1, "an added row reads back");
}

void checkWrittenNote(std::string_view text) {
  const Observation replayed{std::string(text), rejection(text)};
  GateReport report("note");
  checkSidecar(MarkdownDocument(writeSidecar("OXC-001: A", replayed, "Why.")), replayed, "",
               report);
  require(report.passed(), "a note that we write passes, whatever its case and message");
}

}  // namespace

void exercise(std::string_view text) {
  const MarkdownDocument document(text);
  checkDocument(document, text);
  GateReport report("note");
  checkSidecar(document, {"a{}", rejection("no")}, "", report);
  require(!report.passed() || contains(text, "a{}"), "a note without its case fails");
  require(checkResultCell(text, rejection("no").back()) || lowercase(text).starts_with("rejects"),
          "only `rejects` describes a rejection");
  checkAsReadme(text);
  checkWrittenNote(text);
}

}  // namespace fuzzer
