#include "cli/campaign_text.h"

#include <map>

#include "engine/report/records.h"

namespace fuzzer::cli {
namespace {

void printCauses(const Json& causes, Terminal& terminal) {
  constexpr size_t kShown = 15;
  if (causes.empty()) return;
  terminal.out('\n' + markdown::tableHead({"Kind", "Tool", "Hits", "Pattern"}));
  for (size_t index = 0; index < std::min(causes.size(), kShown); ++index) {
    const Json& cause = causes[index];
    terminal.out(markdown::row({str(cause["kind"]), str(cause["tool"]), cat(count(cause["hits"])),
                                brief(str(cause["pattern"]))}));
  }
  const auto lenient = std::count_if(causes.begin(), causes.end(),
                                     [](const Json& cause) { return cause["kind"] == "leniency"; });
  terminal.out(
      cat('\n', counted(causes.size(), "cause"), " in all, ", lenient, " of them leniency.\n"));
}

// Causes by tool and kind.
void printCounts(const Json& causes, Terminal& terminal) {
  std::map<std::string, std::map<std::string, size_t>> byTool;
  std::vector<std::string> titles = {"Tool"};
  for (const Json& cause : causes) {
    ++byTool[cause["tool"]][cause["kind"]];
    if (std::ranges::count(titles, str(cause["kind"])) == 0) titles.push_back(cause["kind"]);
  }
  if (!causes.empty()) terminal.out('\n' + markdown::tableHead(titles));
  for (auto& [tool, byKind] : byTool) {
    std::vector<std::string> cells = {tool};
    for (const std::string& kind : std::span(titles).subspan(1)) cells.push_back(cat(byKind[kind]));
    terminal.out(markdown::row(cells));
  }
}

std::string huntLine(const Progress& progress) {
  constexpr uint64_t kWidth = 12;
  // A shard may have no cases, and a time may be under a millisecond.
  const uint64_t total = std::max<uint64_t>(progress.total, 1);
  const uint64_t filled = std::min(kWidth, kWidth * progress.done / total);
  const auto seconds = static_cast<uint64_t>(progress.elapsedMs / 1000);
  std::string line =
      cat('[', std::string(filled, '#'), std::string(kWidth - filled, '.'), "] ", seconds / 60, ':',
          seconds % 60 / 10, seconds % 10, "  ", counted(progress.cases.value_or(0), "case"), "  ",
          counted(progress.findings.value_or(0), "cause"));
  for (const auto& [tool, causes] : progress.causesByTool) line += cat("  ", tool, ' ', causes);
  return line;
}

}  // namespace

void printFinding(const Row& row, Terminal& terminal) {
  terminal.out(cat("[interesting] ", row.text("id"), ": ", row.text("reason"), "\n  ",
                   row["results"].empty() ? "" : resultLine(row["results"]) + "\n  ",
                   row.value.contains("cssPath")
                       ? cat("wrote ", row.text("cssPath"), " and ", row.text("jsonPath"))
                       : jsonLine(row["source"]),
                   '\n'));
}

void printSummary(const Row& row, Terminal& terminal) {
  printCauses(row["causes"], terminal);
  const Json& counts = row["counts"];
  terminal.out(cat(row["interrupted"] == true ? "Interrupted after " : "Completed ",
                   counted(count(counts["iterations"]), "iteration"), " in ",
                   fixed(row["performance"]["elapsedMs"].get<double>() / 1000, 1), " s: ",
                   count(counts["newFindings"]), " interesting, ", count(counts["knownSkipped"]),
                   " known skipped, ", count(counts["duplicateSkipped"]), " duplicate skipped.\n"));
  if (const uint64_t suspects = count(counts["unconfirmedSuspects"])) {
    terminal.out(cat("Not given the full timeout: ", counted(suspects, "suspected hang"), ".\n"));
  }
  if (row.value.contains("doubtsPath"))
    terminal.out(cat("Set aside, as Chromium contradicts them: ", row.text("doubtsPath"), '\n'));
  if (row.value.contains("causesPath")) terminal.out(cat("Causes: ", row.text("causesPath"), '\n'));
  if (row.value.contains("summaryPath"))
    terminal.out(cat("Summary: ", row.text("summaryPath"), '\n'));
}

void printCause(const Row& row, Terminal& terminal) {
  if (row["status"] != "new") return;
  terminal.out(cat('[', row.text("kind"), "] ",
                   replaceAll(abridged(row.text("title"), 120), "\n", " "), '\n'));
  if (row.value.value("operation", "") == "sanitize")
    terminal.out(cat("  ", brief(row.text("source")), '\n'));
}

void printReportFiles(const Row& row, Terminal& terminal) {
  for (const auto& [key, label] :
       {std::pair("reportPath", "Report"), std::pair("sealedPath", "Encrypted findings"),
        std::pair("junitPath", "JUnit XML"), std::pair("jobSummaryPath", "Job summary"),
        std::pair("fixturesPath", "Fixtures")}) {
    if (row.value.contains(key)) terminal.out(cat(label, ": ", row.text(key), '\n'));
  }
}

void printHuntSummary(const Row& row, Terminal& terminal) {
  printCounts(row["causes"], terminal);
  for (const Json& cause : row["fixed"])
    terminal.out(cat("Fixed: ", brief(str(cause["title"])), '\n'));
  const Json& counts = row["counts"];
  std::string line = cat('\n', row["interrupted"] == true ? "Stopped with " : "",
                         counted(count(counts["causes"]), "cause"), " from ",
                         counted(count(counts["iterations"]), "case"), " in ",
                         fixed(row["performance"]["elapsedMs"].get<double>() / 1000, 1), " s");
  if (row["failing"] != counts["causes"]) {
    line += cat(": ", count(counts["knownCauses"]), " known, ", count(counts["ignoredCauses"]),
                " ignored, ", count(row["failing"]), " failing");
  }
  terminal.out(line + ".\n");
  printReportFiles(row, terminal);
}

void printMerge(const Row& row, Terminal& terminal) {
  printCauses(row["causes"], terminal);
  terminal.out(cat("Merged ", counted(row["sources"].size(), "folder"), " with ",
                   counted(count(row["counts"]["newFindings"]), "finding"), ".\nCauses: ",
                   row.text("causesPath"), "\nSummary: ", row.text("summaryPath"), '\n'));
}

std::string progressLine(const Progress& progress) {
  if (progress.cases) return huntLine(progress);
  const double rate = static_cast<double>(progress.done) * 1000 / progress.elapsedMs;
  std::string line = cat(progress.done, '/', progress.total, ' ', progress.unit, "  ",
                         fixed(rate, 0), ' ', progress.unit, "/s");
  if (progress.findings) line += "  " + counted(*progress.findings, "finding");
  if (progress.done == 0) return line;
  const auto left =
      static_cast<uint64_t>(static_cast<double>(progress.total - progress.done) / rate);
  return cat(line, "  ", left >= 60 ? cat(left / 60, " min ") : "", left % 60, " s left");
}

}  // namespace fuzzer::cli
