#include "engine/report/campaign_record.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/report/finding_folder.h"

namespace fuzzer {
namespace {

// Null if there is none.
const Json& at(const Json& object, const char* key) {
  static const Json* const kAbsent = new Json();
  const auto found = object.find(key);
  return found == object.end() ? *kAbsent : *found;
}

std::optional<uint64_t> countAt(const Json& object, const char* key) {
  const Json& value = at(object, key);
  if (!value.is_number() || value < 0 || value > 1e15) return std::nullopt;
  return value.get<uint64_t>();
}

std::optional<std::string> optionalTextAt(const Json& object, const char* key) {
  return at(object, key).is_string() ? std::optional(textAt(object, key)) : std::nullopt;
}

std::string webAddress(const std::string& url) {
  const bool isPlain = std::ranges::all_of(url, [](char c) {
    return isLetter(c) || isDigit(c) || contains("-._~:/?#@!$&()*+,;=%", {&c, 1});
  });
  return isPlain && (url.starts_with("https://") || url.starts_with("http://")) ? url : "";
}

Exhibit exhibitOf(const Json& row, const Json& summary) {
  Exhibit exhibit;
  for (const auto& [key, member] :
       {std::pair("id", &exhibit.id), std::pair("kind", &exhibit.kind),
        std::pair("tool", &exhibit.tool), std::pair("title", &exhibit.title),
        std::pair("pattern", &exhibit.pattern), std::pair("message", &exhibit.message),
        std::pair("confirmedBy", &exhibit.confirmedBy), std::pair("source", &exhibit.source),
        std::pair("status", &exhibit.status),
        std::pair("ignoredBecause", &exhibit.ignoredBecause)}) {
    *member = textAt(row, key);
  }
  if (exhibit.title.empty()) exhibit.title = cat(exhibit.tool, ": ", exhibit.kind);
  exhibit.syntax = optionalTextAt(row, "syntax")
                       .value_or(optionalTextAt(at(summary, "run"), "syntax").value_or("css"));
  if (exhibit.syntax != "css" && exhibit.syntax != "html") exhibit.syntax = "text";
  exhibit.check = optionalTextAt(row, "check").value_or("status");
  exhibit.operation = optionalTextAt(row, "operation").value_or("parse");
  if (at(row, "options").is_object()) exhibit.options = row["options"];
  exhibit.output = optionalTextAt(row, "output");
  exhibit.secondOutput = optionalTextAt(row, "secondOutput");
  const Json& seen = at(row, "evidence");
  exhibit.evidence = {textAt(seen, "reason"),  textAt(seen, "element"), textAt(seen, "property"),
                      textAt(seen, "before"),  textAt(seen, "after"),   textAt(seen, "condition"),
                      textAt(seen, "document")};
  exhibit.verdict = textAt(at(row, "spec"), "verdict");
  exhibit.verdictReason = textAt(at(row, "spec"), "reason");
  exhibit.specUrl = webAddress(textAt(at(row, "spec"), "url"));
  for (const Json& result : at(row, "results")) {
    exhibit.results.push_back(
        {textAt(result, "parser"), textAt(result, "status"), textAt(result, "message")});
  }
  exhibit.hits = countAt(row, "hits").value_or(0);
  exhibit.foundAtMs = countAt(row, "foundAtMs");
  const uint64_t cases = countAt(at(summary, "counts"), "iterations").value_or(0);
  if (const auto foundAtCase = countAt(row, "foundAtCase"); foundAtCase && cases > 0) {
    const double share =
        std::min(1.0, static_cast<double>(*foundAtCase) / static_cast<double>(cases));
    exhibit.foundAtMs =
        share * static_cast<double>(countAt(at(summary, "performance"), "elapsedMs").value_or(0));
  }
  exhibit.failsJob = failsJob(row, summary);
  return exhibit;
}

// The worst of the results, as the members of a cause.
Json complaintIn(const Json& results) {
  for (const auto& [status, kind] :
       {std::pair("crashed", "crash"), std::pair("timed_out", "hang"),
        std::pair("rejected", "disagreement"), std::pair("accepted_with_errors", "disagreement")}) {
    for (const Json& result : results) {
      if (at(result, "status") != status) continue;
      const bool wasFormatting = at(result, "detail").contains("parserStatus");
      return {{"kind", kind},
              {"tool", at(result, "parser")},
              {"message", at(result, "message")},
              {"operation", wasFormatting ? "format" : "parse"}};
    }
  }
  return {{"kind", "disagreement"}};
}

Exhibit exhibitOfFinding(const Json& report, const Json& summary) {
  const Json& finding = at(report, "finding");
  const bool isReduced = finding.contains("minimizedSource");
  const Json& original = isReduced ? at(finding, "original") : finding;
  const Json& results = at(finding, isReduced ? "minimizedResults" : "results");
  const Json& objections = at(finding, isReduced ? "minimizedObjections" : "objections");
  const Json& testCase = at(original, "testCase");
  Json row = objections.is_array() && !objections.empty() && objections.front().is_object()
                 ? objections.front()
                 : complaintIn(results);
  const std::string message(firstLine(textAt(row, "message")));
  row["id"] = at(testCase, "id");
  row["title"] = cat(textAt(row, "tool"), ": ", message.empty() ? textAt(row, "kind") : message);
  row["source"] = isReduced ? at(finding, "minimizedSource") : at(testCase, "source");
  row["results"] = results;
  if (!isReduced) row["spec"] = at(original, "spec");
  Exhibit exhibit = exhibitOf(row, summary);
  exhibit.origin = textAt(at(at(report, "roundTrip"), "originalCase"), "source");
  if (exhibit.origin == textAt(testCase, "source")) exhibit.origin.clear();
  return exhibit;
}

// The .json files that have a case beside them, sorted.
std::vector<fs::path> findingFiles(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    fs::path path = entry.path();
    if (path.extension() != ".css" && path.extension() != ".html") continue;
    if (fs::is_regular_file(path.replace_extension(".json"))) files.push_back(std::move(path));
  }
  std::ranges::sort(files);
  return files;
}

void describeRun(CampaignRecord& record, const Json& summary) {
  const Json& environment = at(summary, "environment");
  for (const Json& parser : at(environment, "parsers")) {
    record.installs.push_back({textAt(parser, "parser"), textAt(parser, "packageName"),
                               textAt(parser, "version"), textAt(parser, "gitHead"),
                               textAt(parser, "location")});
  }
  record.node = textAt(environment, "node");
  record.chromium = textAt(environment, "chromium");
  const Json& run = at(summary, "run");
  record.command = textAt(run, "command");
  record.seed = textAt(run, "seed");
  record.failOn = textAt(run, "failOn");
  record.timeoutMs = countAt(run, "timeoutMs").value_or(0);
  record.completedAt = textAt(summary, "completedAt");
  const Json& counts = at(summary, "counts");
  record.cases =
      countAt(counts, "iterations").value_or(countAt(counts, "generatedCases").value_or(0));
  record.elapsedMs = countAt(at(summary, "performance"), "elapsedMs").value_or(0);
  record.isInterrupted = record.completedAt.empty() || at(summary, "interrupted") == true;
}

// A run that was killed has no summary, but its state or any finding says what ran.
Json readSummary(const fs::path& folder) {
  for (const char* name : {kCampaignSummary, kRoundTripSummary, kHuntState}) {
    if (!fs::exists(folder / name)) continue;
    Json summary = readJson(folder / name);
    if (!summary.is_object()) throw Error((folder / name).string(), " is not a JSON object");
    return summary;
  }
  const std::vector<fs::path> files = findingFiles(folder);
  return files.empty() ? Json() : readJson(files.front());
}

}  // namespace

Install CampaignRecord::installOf(std::string_view tool) const {
  const auto found = std::ranges::find(installs, tool, &Install::tool);
  return found == installs.end() ? Install{std::string(tool)} : *found;
}

CampaignRecord readCampaign(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw Error(folder.string(), " is no folder");
  const Json summary = readSummary(folder);
  CampaignRecord record{.noun = "cause"};
  describeRun(record, summary);
  if (const fs::path file = folder / kCausesFile; fs::exists(file)) {
    const Json causes = readJson(file);
    if (!causes.is_array() || !std::ranges::all_of(causes, [](const Json& cause) {
          return at(cause, "id").is_string() && at(cause, "source").is_string();
        })) {
      throw Error(file.string(), " is not a list of causes, each with an id and a source");
    }
    for (const Json& cause : causes) record.exhibits.push_back(exhibitOf(cause, summary));
  } else if (!summary.contains("environment") && !summary.contains("run")) {
    throw Error(folder.string(), " holds no campaign: it has no causes, summary or findings");
  } else {
    record.noun = "finding";
    for (const fs::path& path : findingFiles(folder)) {
      if (const Json report = readJson(path); report.contains("finding"))
        record.exhibits.push_back(exhibitOfFinding(report, summary));
    }
  }
  for (const Json& cause : at(summary, "fixed")) {
    Exhibit& fixed = record.exhibits.emplace_back(exhibitOf(cause, summary));
    fixed.status = "fixed";
    fixed.failsJob = false;
    fixed.foundAtMs.reset();  // It is a time in another campaign.
  }
  return record;
}

bool failsJob(const Json& cause, const Json& summary) {
  const std::string status = textAt(cause, "status");
  if (textAt(cause, "kind") == "leniency" || !(status.empty() || status == "new")) return false;
  const std::string watched = textAt(at(summary, "run"), "failOn");
  return watched.empty() || std::ranges::any_of(split(watched, ","), [&](std::string_view tool) {
           return trim(tool) == textAt(cause, "tool");
         });
}

}  // namespace fuzzer
