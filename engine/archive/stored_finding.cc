#include "engine/archive/stored_finding.h"

#include "engine/base/error.h"
#include "engine/oracle/roundtrip.h"
#include "engine/report/finding_folder.h"
#include "engine/report/records.h"

namespace fuzzer::archive {

namespace {

std::optional<StoredExam> examOf(const Json& objections) {
  if (objections.empty()) return std::nullopt;
  const Json& first = objections.at(0);
  const auto* operation = std::ranges::find(kOperationNames, textAt(first, "operation"));
  if (operation == kOperationNames.end()) return std::nullopt;
  return StoredExam{first.at("tool"), static_cast<Operation>(operation - kOperationNames.begin()),
                    optionsText(first.at("options"))};
}

}  // namespace

StoredFinding StoredFinding::read(const fs::path& path) {
  const Json report = readJson(path);
  try {
    const Json& finding = report.contains("finding") ? report["finding"] : report;
    const bool minimized = finding.contains("minimizedSource");
    const Json& testCase = (minimized ? finding.at("original") : finding).at("testCase");
    const auto tags = testCase.value("tags", std::vector<std::string>());
    return {testCase.value("id", path.stem().string()),
            minimized ? finding["minimizedSource"] : testCase.at("source"),
            fuzzer::resultLine(finding.at(minimized ? "minimizedResults" : "results")),
            std::ranges::count(tags, kFormatCrash) > 0 ||
                textAt(report.value("roundTrip", Json()), "oracle") == kFormatCrash,
            testCase.value("specRefs", std::vector<std::string>()),
            examOf(finding.value(minimized ? "minimizedObjections" : "objections", Json()))};
  } catch (const Json::exception& error) {
    throw Error(path.string(), " is not a finding report: ", describe(error));
  }
}

std::optional<StoredExam> examBeside(const fs::path& stylesheet) {
  const fs::path path = fs::path(stylesheet).replace_extension(".json");
  // Most findings are about statuses, and parsing their JSON would cost more than replaying them.
  if (!fs::is_regular_file(path)) return std::nullopt;
  const std::string text = readText(path);
  // One of ours that is cut short may have lost its objections, and must not pass for one without.
  const bool isCutShort =
      contains(text, "\"testCase\"") && !trimEnd(text).ends_with("\n}") && !Json::accept(text);
  if (!isCutShort && !contains(text, "\"objections\"")) return std::nullopt;
  return StoredFinding::read(path).exam;
}

std::vector<FoundFile> findReports(const fs::path& root) {
  std::vector<FoundFile> files = findFiles(root, ".json");
  std::erase_if(files, [](const FoundFile& file) {
    const fs::path name = file.path.filename();
    return name == kCampaignSummary || name == kRoundTripSummary || name == kCausesFile ||
           name == kDoubtsFile || name == kHuntState;
  });
  return files;
}

}  // namespace fuzzer::archive
