#include <map>

#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/oracles.h"

namespace fuzzer::commands {
namespace {

constexpr size_t kBatchPairs = 100;
constexpr size_t kBatchBytes = 64 << 10;

struct FilePair {
  std::string name;
  fs::path before;  // Empty if that folder lacks the file, and likewise `after`.
  fs::path after;
};

std::vector<FilePair> pairFiles(const fs::path& before, const fs::path& after) {
  const std::vector<FoundFile> first = findSources(before);
  const std::vector<FoundFile> second = findSources(after);
  if (fs::is_directory(before) != fs::is_directory(after))
    throw Error("compare takes two files or two folders, not one of each");
  if (!fs::is_directory(before)) return {{before, before, after}};
  std::map<std::string, FilePair> byName;
  for (const FoundFile& file : first) byName[file.name] = {file.name, file.path};
  for (const FoundFile& file : second)
    byName[file.name] = {file.name, byName[file.name].before, file.path};
  if (byName.empty()) throw Error("there are no .css files to compare");
  std::vector<FilePair> pairs;
  pairs.reserve(byName.size());
  for (auto& [name, pair] : byName) pairs.push_back(std::move(pair));
  return pairs;
}

}  // namespace

Outcome compare(const Invocation& call) {
  const Options& options = call.options;
  const std::vector<FilePair> pairs =
      call.sources != nullptr ? std::vector<FilePair>{{kNoFile, kNoFile, kNoFile}}
                              : pairFiles(options.text("before"), options.text("after"));
  const auto textsOf = [&](const FilePair& pair) -> CompareJob::Texts {
    if (call.sources != nullptr) return {call.sources->at(0), call.sources->at(1)};
    if (pair.before.empty() || pair.after.empty()) return {};
    return {readSource(pair.before), readSource(pair.after)};
  };
  const Court court = openCourt(call, laneSetupFor(call, {}), {.status = false, .meaning = true});
  bool differs = false;
  size_t submitted = 0;
  size_t sent = 0;
  court.lanes.runInOrder<CompareJob>(
      [&]() -> std::optional<CompareJob> {
        CompareJob job;
        for (size_t bytes = 0;
             submitted < pairs.size() && job.pairs.size() < kBatchPairs && bytes < kBatchBytes;)
          bytes += job.pairs.emplace_back(textsOf(pairs[submitted++])).first.size();
        return job.pairs.empty() ? std::nullopt : std::optional(std::move(job));
      },
      [&](const CompareJob&, std::vector<meaning::Comparison> comparisons) {
        for (meaning::Comparison& comparison : comparisons) {
          const FilePair& pair = pairs[sent++];
          if (pair.before.empty() || pair.after.empty()) {
            comparison = {meaning::Sameness::kDifferent,
                          {cat("It is only in ",
                               options.text(pair.after.empty() ? "before" : "after"), '.')}};
          }
          differs |= comparison.verdict == meaning::Sameness::kDifferent;
          constexpr std::array kVerdicts = {"same", "unknown", "different"};
          call.output.row({{"file", pair.name},
                           {"verdict", kVerdicts.at(static_cast<size_t>(comparison.verdict))},
                           {"evidence", toJson(comparison.evidence)}});
        }
      });
  return differs ? Outcome::kFailed : Outcome::kDone;
}

}  // namespace fuzzer::commands
