#include <algorithm>
#include <deque>

#include "engine/commands/commands.h"
#include "engine/commands/common.h"

namespace fuzzer::commands {
namespace {

// Lines end as in CSS, and columns count characters. Both start at 1.
void addPosition(Json& row, std::string_view source, size_t offset) {
  const std::string before = withUnixNewlines(source.substr(0, offset));
  const std::string_view line = std::string_view(before).substr(before.rfind('\n') + 1);
  row["line"] = std::ranges::count(before, '\n') + 1;
  row["column"] = line.size() - std::ranges::count_if(line, isContinuationByte) + 1;
}

Json rowOf(const std::string& file, std::string_view source, const Checked& checked) {
  const auto& [verdict, problems] = checked.diagnosis;
  Json row = {{"file", file},
              {"spec", toJson(verdict)},
              {"results", toJson(checked.results)},
              {"problems", Json::array()}};
  if (verdict.validity != Validity::kValid) addPosition(row["spec"], source, verdict.offset);
  for (const Problem& problem : problems) {
    const Cause& cause = *std::ranges::find(checked.causes, problem.cause, &Cause::id);
    Json entry = toJson(problem);
    addPosition(entry, source, problem.offset);
    entry.update({{"source", cause.source},
                  {"pattern", cause.pattern},
                  {"spec", toJson(cause.verdict)},
                  {"confirmedBy", confirmationOf(cause)}});
    row["problems"].push_back(std::move(entry));
  }
  return row;
}

bool runsTools(const Options& options) {
  const std::vector<std::string> oracles = options.list("oracles");
  for (const std::string& oracle : oracles) {
    if (oracle != "spec" && oracle != "status")
      throw Error("--oracles takes spec and status, not ", oracle);
  }
  return std::ranges::count(oracles, "status") > 0;
}

}  // namespace

Outcome check(const Invocation& call) {
  const bool withTools = runsTools(call.options);
  std::vector<fs::path> files;
  if (call.sources == nullptr) {
    for (const std::string& root : call.options.list("paths", kNamedSeparator)) {
      for (const FoundFile& file : findSources(root)) files.push_back(file.path);
    }
    if (files.empty()) throw Error("there are no .css files to check");
  }
  const size_t count = call.sources != nullptr ? call.sources->size() : files.size();
  const auto sourceAt = [&](size_t index) {
    return files.empty() ? (*call.sources)[index] : readSource(files[index]);
  };
  bool found = false;
  const auto send = [&](size_t index, std::string_view source, const Checked& checked) {
    const auto& [verdict, problems] = checked.diagnosis;
    found |= withTools ? !problems.empty() : verdict.validity == Validity::kInvalid;
    call.output.row(rowOf(files.empty() ? kNoFile : files[index].string(), source, checked));
  };

  if (withTools) {
    const Lanes lanes = openLanes(call);
    std::deque<std::pair<std::string, Future<Checked>>> running;
    for (size_t submitted = 0, sent = 0; sent < count; ++sent, running.pop_front()) {
      while (submitted < count && running.size() < 4 * lanes.pool().maxLanes()) {
        const std::string source = sourceAt(submitted++);
        running.emplace_back(source, lanes.submit(CheckJob{source}));
      }
      send(sent, running.front().first, lanes.await(running.front().second));
    }
  } else {
    const Referee referee(call.host.packageRoot);
    for (size_t index = 0; index < count; ++index) {
      if (call.stop) throw Interrupted();
      const std::string source = sourceAt(index);
      send(index, source, {.diagnosis = {referee.judge(source)}});
    }
  }
  return found ? Outcome::kFailed : Outcome::kDone;
}

}  // namespace fuzzer::commands
