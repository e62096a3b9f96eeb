#include "engine/report/shard_log.h"

#include <fcntl.h>

#include <algorithm>
#include <fstream>

#include "engine/base/error.h"
#include "engine/base/json.h"

namespace fuzzer {
namespace {

LoggedFinding fromJson(const Json& row) {
  LoggedFinding logged{{row.at("batch"), std::stoull(textAt(row, "fingerprint"))},
                       {std::stoull(textAt(row, "seed")),
                        row.at("source"),
                        row.at("tags"),
                        row.at("specRefs"),
                        {row.at("format"), row.at("transform")}}};
  for (const Json& problem : row.at("problems")) {
    const auto* kind = std::ranges::find(kKindNames, textAt(problem, "kind"));
    if (kind == kKindNames.end()) throw std::invalid_argument("kind");
    logged.problems.push_back({.kind = static_cast<Kind>(kind - kKindNames.begin()),
                               .tool = problem.at("tool"),
                               .cause = problem.at("cause")});
  }
  return logged;
}

}  // namespace

ShardLog::ShardLog(const fs::path& folder)
    : path_(folder / kShardLog),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (!file_) throw systemError("cannot write ", path_.string());
}

void ShardLog::add(const Finding& diagnosed, const Sighting& sighting) {
  Json problems = Json::array();
  for (const Problem& problem : diagnosed.diagnosis->problems) {
    if (problem.kind == Kind::kLeniency) continue;
    problems.push_back(
        {{"kind", nameOf(problem.kind)}, {"tool", problem.tool}, {"cause", problem.cause}});
  }
  if (problems.empty()) return;
  const Case& generated =
      diagnosed.roundTrip ? diagnosed.roundTrip->originalCase : diagnosed.testCase;
  const Json row = {{"batch", sighting.batch},
                    {"fingerprint", cat(sighting.fingerprint)},
                    {"seed", cat(generated.seed)},
                    {"source", generated.source},
                    {"tags", generated.tags},
                    {"specRefs", generated.specRefs},
                    {"format", generated.options.of(Operation::kFormat)},
                    {"transform", generated.options.of(Operation::kTransform)},
                    {"problems", std::move(problems)}};
  if (!writeAll(file_.get(), jsonLine(row) + '\n'))
    throw systemError("cannot write ", path_.string());
  ++size_;
}

std::vector<LoggedFinding> readShardLog(const fs::path& folder) {
  const fs::path path = folder / kShardLog;
  std::ifstream file;
  if (fs::is_regular_file(path)) file.open(path);
  if (!file.is_open()) throw Error(path.string(), " is missing or unreadable");
  std::vector<LoggedFinding> log;
  for (std::string line; std::getline(file, line);) {
    try {
      log.push_back(fromJson(Json::parse(line)));
    } catch (const std::exception&) {
      throw Error(path.string(), " is damaged in line ", log.size() + 1);
    }
  }
  return log;
}

}  // namespace fuzzer
