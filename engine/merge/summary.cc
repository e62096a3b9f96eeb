#include "engine/merge/summary.h"

#include <algorithm>
#include <array>
#include <set>

#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/report/records.h"

namespace fuzzer::merging {
namespace {

// Figures that campaigns side by side do not add up.
constexpr std::array<std::string_view, 4> kPeaks = {
    "elapsedMs", "peakLaneBytes", "knownSourceFingerprints", "knownIssueFamilies"};

void addFigures(Json& totals, const Json& figures) {
  if (!figures.is_object()) return;
  for (const auto& [name, figure] : figures.items()) {
    if (!figure.is_number_unsigned()) continue;
    const auto total = totals.value(name, uint64_t{0});
    const auto value = figure.get<uint64_t>();
    totals[name] = std::ranges::count(kPeaks, name) > 0 ? std::max(total, value) : total + value;
  }
}

Json sumOf(const std::vector<Source>& sources, const char* key) {
  Json totals = Json::object();
  for (const Source& source : sources) addFigures(totals, source.summary.value(key, Json()));
  return totals;
}

Json coverageOf(const std::vector<Source>& sources, const std::string& key) {
  Tally tally;
  const Json::json_pointer where("/coverage/" + key);
  for (const Source& source : sources) {
    if (!source.summary.contains(where)) continue;
    for (const Json& row : source.summary[where])
      tally[textAt(row, "name")] += row.value("count", uint64_t{0});
  }
  return toRanking(tally);
}

// A job should fail for any tool that one of its parts would have failed for.
Json failOnOf(const std::vector<Source>& sources) {
  std::set<std::string> tools;
  bool isList = false;
  for (const Source& source : sources) {
    const Json failOn = source.run().value("failOn", Json());
    isList |= failOn.is_array();
    for (const Json& each : failOn) {
      for (const std::string_view tool : split(each.get_ref<const std::string&>(), ","))
        tools.emplace(tool);
    }
  }
  if (tools.empty()) return {};
  return isList ? Json(tools) : Json(join(tools, ","));
}

Json sharedRun(const std::vector<Source>& sources) {
  std::optional<Json> shared;
  for (const Source& source : sources) {
    if (!source.isDescribed()) continue;
    if (!shared) shared = source.run();
    Json kept = Json::object();
    for (const auto& [name, value] : shared->items()) {
      if (source.run().value(name, Json()) == value && name != "shard") kept[name] = value;
    }
    shared = std::move(kept);
  }
  Json run = shared.value_or(Json::object());
  if (!run.contains("command")) run["command"] = "merge";
  if (!run.contains("failOn")) {
    if (Json failOn = failOnOf(sources); !failOn.is_null()) run["failOn"] = std::move(failOn);
  }
  return run;
}

// What some source lists as fixed, unless another has met it.
Json fixedOf(const std::vector<Source>& sources, const Causes& causes) {
  std::set<std::string> taken;
  for (const CauseBook::Entry& entry : causes) {
    taken.insert(entry.cause.id);
    taken.insert(entry.aliases.begin(), entry.aliases.end());
  }
  Json fixed;
  for (const Source& source : sources) {
    if (!source.summary.contains("fixed")) continue;
    if (fixed.is_null()) fixed = Json::array();
    for (const Json& row : source.summary["fixed"]) {
      if (taken.insert(row.is_string() ? row.get<std::string>() : textAt(row, "id")).second)
        fixed.push_back(row);
    }
  }
  return fixed;
}

// Sources share causes, so these counts are no sums.
void recountCauses(Json& summary, const Causes& causes) {
  Tally tally = {{"causes", 0},      {"newCauses", 0},
                 {"knownCauses", 0}, {"ignoredCauses", 0},
                 {"doubts", 0},      {"fixedCauses", summary.value("fixed", Json()).size()}};
  for (const CauseBook::Entry& entry : causes) {
    if (entry.cause.confirmation == Confirmation::kDoubted) {
      ++tally["doubts"];
    } else {
      ++tally["causes"];
      ++tally[entry.status + "Causes"];
    }
  }
  Json& counts = summary["counts"];
  for (const auto& [name, count] : tally) {
    if (name == "causes" || counts.contains(name)) counts[name] = count;
  }
}

bool isInterrupted(const Source& source) {
  return !source.hasSummary || source.summary.value("interrupted", Json()) == true;
}

// A folder that was merged before stands for its own sources.
Json describeSources(const std::vector<Source>& sources) {
  Json rows = Json::array();
  for (const Source& source : sources) {
    if (source.summary.contains("sources")) {
      for (const Json& row : source.summary["sources"]) rows.push_back(row);
      continue;
    }
    Json row = {{"path", source.path.string()},
                {"digest", source.digest},
                {"interrupted", isInterrupted(source)}};
    for (const char* key : {"completedAt", "environment", "run", "counts"}) {
      if (source.isDescribed() && source.summary.contains(key)) row[key] = source.summary[key];
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

Json summarize(const std::vector<Source>& sources, const Causes& causes) {
  const auto described = std::ranges::find_if(sources, &Source::isDescribed);
  Json summary = {
      {"completedAt", isoNow()},
      {"environment", described == sources.end() ? Json::object() : described->environment()},
      {"run", sharedRun(sources)},
      {"counts", sumOf(sources, "counts")},
      {"judged", sumOf(sources, "judged")},
      {"coverage",
       {{"generatedTags", coverageOf(sources, "generatedTags")},
        {"generatedSpecRefs", coverageOf(sources, "generatedSpecRefs")}}},
      {"interrupted", std::ranges::any_of(sources, isInterrupted)},
      {"performance", sumOf(sources, "performance")}};
  if (Json fixed = fixedOf(sources, causes); !fixed.is_null()) summary["fixed"] = std::move(fixed);
  recountCauses(summary, causes);
  summary["sources"] = describeSources(sources);
  return summary;
}

}  // namespace fuzzer::merging
