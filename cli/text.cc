#include "cli/text.h"

#include <map>

#include "cli/campaign_text.h"
#include "engine/base/text.h"
#include "engine/report/markdown.h"
#include "engine/report/records.h"

namespace fuzzer::cli {
namespace {

std::string_view messageOf(const Json& result) {
  return result.contains("message") ? firstLine(str(result["message"])) : "";
}

void printCase(const Row& row, Terminal& terminal) {
  const auto tags = row["tags"].get<std::vector<std::string>>();
  terminal.data(
      cat("/* ", row.text("id"), ' ', join(tags, ","), " */\n", row.text("source"), '\n'));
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
    if (problem["confirmedBy"] == "browser" && problem.contains("evidence")) {
      const Json& seen = problem["evidence"];
      if (seen["reason"] != problem["message"]) terminal.out(cat("  ", str(seen["reason"]), '\n'));
      if (seen.contains("condition")) terminal.out(cat("  seen ", str(seen["condition"]), '\n'));
    }
    terminal.out(linkOf(problem["spec"]));
  }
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

}  // namespace fuzzer::cli
