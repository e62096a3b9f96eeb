#include "cli/text.h"

#include <map>

#include "engine/base/text.h"
#include "engine/report/markdown.h"
#include "engine/report/records.h"

namespace fuzzer::cli {
namespace {

const std::string& str(const Json& value) { return value.get_ref<const std::string&>(); }
uint64_t count(const Json& value) { return value.get<uint64_t>(); }

std::string_view messageOf(const Json& result) {
  return result.contains("message") ? firstLine(str(result["message"])) : "";
}

void printCase(const Row& row, Terminal& terminal) {
  const auto tags = row["tags"].get<std::vector<std::string>>();
  terminal.data(
      cat("/* ", row.text("id"), ' ', join(tags, ","), " */\n", row.text("source"), '\n'));
}

void printFinding(const Row& row, Terminal& terminal) {
  terminal.out(cat("[interesting] ", row.text("id"), ": ", row.text("reason"), "\n  ",
                   row["results"].empty() ? "" : resultLine(row["results"]) + "\n  ",
                   row.value.contains("cssPath")
                       ? cat("wrote ", row.text("cssPath"), " and ", row.text("jsonPath"))
                       : jsonLine(row["source"]),
                   '\n'));
}

// One short line, whatever the text.
std::string brief(std::string_view text) { return markdown::code(abridged(text, 72)); }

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

// The lines that show where a difference can be seen.
std::string linesOf(const Json& evidence) {
  std::string lines;
  for (const char* key : {"element", "property", "before", "after", "condition", "document"}) {
    if (evidence.contains(key))
      lines += cat("  ", key, ": ", markdown::code(abridged(str(evidence[key]), 300)), '\n');
  }
  return lines;
}

void printComparison(const Row& row, Terminal& terminal) {
  const Json& evidence = row["evidence"];
  terminal.out(cat(row.text("file"), ": ", row.text("verdict"),
                   row["verdict"] == "same" ? "" : ": " + str(evidence["reason"]), '\n',
                   linesOf(evidence)));
}

void printCheck(const Row& row, Terminal& terminal) {
  const auto placeOf = [&](const Json& at) {
    return at.contains("line")
               ? cat(row.text("file"), ':', count(at["line"]), ':', count(at["column"]))
               : row.text("file");
  };
  const auto linkOf = [](const Json& spec) {
    return str(spec["url"]).empty() ? "" : cat("  ", str(spec["url"]), '\n');
  };
  const Json& spec = row["spec"];
  terminal.out(spec["verdict"] == "valid" ? row.text("file") + ": valid\n"
                                          : cat(placeOf(spec), ": ", str(spec["verdict"]), ": ",
                                                str(spec["reason"]), '\n', linkOf(spec)));
  for (const Json& problem : row["problems"]) {
    terminal.out(
        cat(placeOf(problem), ": ", str(problem["kind"]), ": ", str(problem["tool"]), ": ",
            str(problem["message"]), "\n  reduced to ", brief(trim(str(problem["source"]))),
            problem["options"].empty() ? "" : " with " + jsonLine(problem["options"]), '\n'));
    if (problem.contains("output"))
      terminal.out(cat("  which becomes ", brief(trim(str(problem["output"]))), '\n'));
    if (problem["confirmedBy"] == "browser" && problem.contains("evidence"))
      terminal.out(cat("  in Chromium: ", str(problem["evidence"]["reason"]), '\n'));
    terminal.out(linkOf(problem["spec"]));
  }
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

void printHuntSummary(const Row& row, Terminal& terminal) {
  printCounts(row["causes"], terminal);
  for (const Json& cause : row["fixed"])
    terminal.out(cat("Fixed: ", brief(str(cause["title"])), '\n'));
  const Json& counts = row["counts"];
  std::string line = cat('\n', row["interrupted"] == true ? "Stopped with " : "",
                         counted(count(counts["causes"]), "cause"), " from ",
                         counted(count(counts["iterations"]), "case"), " in ",
                         fixed(row["performance"]["elapsedMs"].get<double>() / 1000, 0), " s");
  if (row["failing"] != counts["causes"]) {
    line += cat(": ", count(counts["knownCauses"]), " known, ", count(counts["ignoredCauses"]),
                " ignored, ", count(row["failing"]), " failing");
  }
  terminal.out(cat(line, ".\nReport: ", textAt(row.value, "reportPath"), '\n'));
}

void printMerge(const Row& row, Terminal& terminal) {
  printCauses(row["causes"], terminal);
  terminal.out(cat("Merged ", counted(row["sources"].size(), "folder"), " with ",
                   counted(count(row["counts"]["newFindings"]), "finding"), ".\nCauses: ",
                   row.text("causesPath"), "\nSummary: ", row.text("summaryPath"), '\n'));
}

void printReplay(const Row& row, Terminal& terminal) {
  std::vector<std::string> titles = {"File"};
  std::vector<std::string> cells = {markdown::plain(row.text("file"))};
  for (const Json& result : row["results"]) {
    titles.emplace_back(markdown::toolTitle(str(result["parser"])));
    const std::string_view message = messageOf(result);
    cells.push_back(str(result["status"]) +
                    (message.empty() ? "" : ": " + markdown::code(message)));
  }
  titles.emplace_back("Fingerprint");
  const bool isAboutOutput = !row.value.value("objections", Json()).empty();
  cells.push_back(markdown::code(row.text(isAboutOutput ? "reason" : "fingerprint")));
  if (row.index == 0) terminal.out(markdown::tableHead(titles));
  terminal.out(markdown::row(cells));
}

void printReduction(const Row& row, Terminal& terminal) {
  if (row["interesting"] == false) {
    terminal.out(cat("The input is not interesting: ", resultLine(row["results"]), '\n'));
    return;
  }
  if (!row.value.contains("out")) terminal.data(row.text("source"));
  terminal.err(cat("Reduced to ", counted(row.text("source").size(), "byte"), " in ",
                   counted(count(row["attempts"]), "attempt"), ": ", resultLine(row["results"]),
                   '\n'));
}

void printTiming(const Row& row, Terminal& terminal) {
  if (row.index == 0) {
    terminal.out(markdown::tableHead(
        {"Parser", "Iterations", "Total ms", "Avg ms", "Status counts", "Avg µs", "Parses/s"}));
  }
  std::vector<std::string> statuses;
  for (const auto& [status, times] : row["statusCounts"].items()) {
    statuses.push_back(cat(status, ':', count(times)));
  }
  const double averageMs = row["avgMs"];
  terminal.out(markdown::row({row.text("parser"), cat(count(row["iterations"])),
                              fixed(row["totalMs"], 1), fixed(averageMs, 4), join(statuses, ", "),
                              fixed(averageMs * 1000, 2), fixed(row["parsesPerSecond"], 0)}));
}

void printFetch(const Row& row, Terminal& terminal) {
  std::string line =
      cat("Indexed ", counted(count(row["indexedSpecs"]), "spec"), " in ", row.text("indexPath"));
  if (row.value.contains("examples")) {
    line += cat("; extracted ", counted(count(row["examples"]), "example"), " from ",
                counted(count(row["downloadedSpecs"]), "spec"), " into ", row.text("corpusPath"));
  }
  terminal.out(line + ".\n");
}

void printPromotion(const Row& row, Terminal& terminal) {
  std::string what = "no longer reproduces";
  if (row["outcome"] == "about-output") what = "is about output, and was not filed";
  if (row["outcome"] == "already-filed") what = "is already filed as " + row.text("cssPath");
  if (row["outcome"] == "filed") {
    what = cat("is now ", row.text("cssPath"), ", with its note",
               row["inReadme"] == true ? " and a README row" : "");
  }
  terminal.out(cat(row.text("finding"), ' ', what, ".\n"));
}

void printReportFiles(const Row& row, Terminal& terminal) {
  for (const auto& [key, label] :
       {std::pair("reportPath", "Report"), std::pair("junitPath", "JUnit XML"),
        std::pair("jobSummaryPath", "Job summary"), std::pair("fixturesPath", "Fixtures")}) {
    if (row.value.contains(key)) terminal.out(cat(label, ": ", row.text(key), '\n'));
  }
}

// "generatedCases" gives "Generated cases".
std::string labelOf(std::string_view key) {
  std::string label;
  for (const char c : key) label += c == toLower(c) ? cat(c) : cat(' ', toLower(c));
  label[0] = toUpper(label[0]);
  return label;
}

// A headed list for each rule, in the order in which the rules first appear.
void printByRule(const Json& entries, Terminal& terminal) {
  nlohmann::ordered_map<std::string, std::string> lists;
  for (const Json& entry : entries) {
    const std::string& message = str(entry["message"]);
    lists[str(entry["rule"])] += cat("- ", str(entry["file"]), message.empty() ? "" : ": ",
                                     replaceAll(message, "\n", "\n  "), '\n');
  }
  for (const auto& [rule, list] : lists) terminal.out(cat('\n', rule, ":\n", list));
}

void printGate(const Row& row, Terminal& terminal) {
  for (const auto& [key, value] : row["counts"].items())
    terminal.out(cat(labelOf(key), ": ", count(value), '\n'));
  printByRule(row["remarks"], terminal);
  printByRule(row["problems"], terminal);
  terminal.out(cat('\n', row.text("subject"), " verification ",
                   row["passed"] == true ? "passed" : "failed", ".\n"));
}

std::string huntLine(const Progress& progress) {
  constexpr uint64_t kWidth = 12;
  const uint64_t filled = std::min(kWidth, kWidth * progress.done / progress.total);
  const auto seconds = static_cast<uint64_t>(progress.elapsedMs / 1000);
  std::string line =
      cat('[', std::string(filled, '#'), std::string(kWidth - filled, '.'), "] ", seconds / 60, ':',
          seconds % 60 / 10, seconds % 10, "  ", counted(progress.cases.value_or(0), "case"), "  ",
          counted(progress.findings.value_or(0), "cause"));
  for (const auto& [tool, causes] : progress.causesByTool) line += cat("  ", tool, ' ', causes);
  return line;
}

// For rows that a gate's report sums up.
void printNothing(const Row& /*row*/, Terminal& /*terminal*/) {}

}  // namespace

void printText(std::string_view command, const Row& row, Terminal& terminal) {
  static const std::map<std::string_view, void (*)(const Row&, Terminal&)> kPrinters = {
      {"bench-adapters", printTiming},
      {"cause", printCause},
      {"check", printCheck},
      {"compare", printComparison},
      {"fetch-specs", printFetch},
      {"finding", printFinding},
      {"gate", printGate},
      {"generate", printCase},
      {"hunt-summary", printHuntSummary},
      {"mismatch", printNothing},
      {"promote", printPromotion},
      {"reduce", printReduction},
      {"replay", printReplay},
      {"roundtrip-summary", printNothing},
      {"summary", printSummary},
      {"report", printNothing},
      {"report-files", printReportFiles},
      {"merge", printMerge},
  };
  kPrinters.at(row.value.contains("type") ? row.text("type") : command)(row, terminal);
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
