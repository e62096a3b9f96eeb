#include "engine/archive/stored_finding.h"

#include "engine/base/error.h"
#include "engine/oracle/roundtrip.h"
#include "engine/report/finding_folder.h"
#include "engine/report/records.h"

namespace fuzzer::archive {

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
            testCase.value("specRefs", std::vector<std::string>())};
  } catch (const Json::exception& error) {
    throw Error(path.string(), " is not a finding report: ", describe(error));
  }
}

std::vector<FoundFile> findReports(const fs::path& root) {
  std::vector<FoundFile> files = findFiles(root, ".json");
  std::erase_if(files, [](const FoundFile& file) {
    const fs::path name = file.path.filename();
    return name == kCampaignSummary || name == kRoundTripSummary || name == kCausesFile;
  });
  return files;
}

}  // namespace fuzzer::archive
