#include "engine/archive/stored_finding.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/oracle/status.h"

namespace fuzzer::commands {

Outcome verifyFindingsKnown(const Invocation& call) {
  const std::vector<FoundFile> files =
      archive::findReports(eitherOption(call.options, "findings-dir", "dir"));
  const Lanes lanes = openLanes(call);
  const KnownSet known = loadKnownCases(call, lanes, true);
  GateReport report("Findings archive");
  std::vector<std::string> storedResults(files.size());
  std::vector<bool> isAboutOutput(files.size());
  uint64_t stale = 0;
  uint64_t covered = 0;
  lanes.replay(
      files.size(),
      [&](size_t index) {
        auto stored = archive::StoredFinding::read(files[index].path);
        storedResults[index] = std::move(stored.resultLine);
        isAboutOutput[index] = stored.exam.has_value();
        return Probe{std::move(stored.source), stored.isFormatCrash};
      },
      [&](size_t index, const Observation& now) {
        const auto& [source, results, family, objections] = now;
        if (isAboutOutput[index]) {
          report.remark("Findings about output, which filed cases do not cover", files[index].name,
                        "");
        } else if (!isInteresting(results)) {
          ++stale;
          report.remark(
              "Stale reports, which no longer reproduce", files[index].name,
              cat("now: ", resultLine(toJson(results)), "\nstored: ", storedResults[index]));
        } else if (known.covers(source, results, family)) {
          ++covered;
        } else {
          report.fail("Unarchived findings, which no filed case or family covers",
                      files[index].name,
                      cat(reasonFor(results), '\n', resultLine(toJson(results)),
                          "\nfingerprint: ", sourceFingerprint(source, results),
                          family.key.empty() ? "" : "\n", family.key));
        }
      });
  report.count("reports", files.size());
  report.count("covered", covered);
  report.count("stale", stale);
  report.count("unarchived",
               files.size() - covered - stale - std::ranges::count(isAboutOutput, true));
  report.count("knownSourceFingerprints", known.fingerprintCount());
  report.count("knownIssueFamilies", known.familyCount());
  return conclude(call, report);
}

}  // namespace fuzzer::commands
