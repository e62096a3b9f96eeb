#include <algorithm>

#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/oracles.h"
#include "engine/lanes/child.h"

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
    addExample(entry, cause);
    row[cause.confirmation == Confirmation::kDoubted ? "doubts" : "problems"].push_back(
        std::move(entry));
  }
  return row;
}

Json targetsOf(const Invocation& call) {
  const std::string& query = call.options.text("targets");
  std::vector<std::string> command = scriptCommand(call, "js/targets.cjs");
  command.push_back(query);
  Child resolver(command, Child::Kind::kScript, &call.stop);
  const std::string line = resolver.readLine().value_or("");
  if (const auto failure = resolver.finish())
    throw Error("--targets \"", query, "\": ", firstLine(*failure));
  Json targets = Json::parse(line);
  if (targets.empty())
    throw Error("--targets \"", query, "\" selects no browser that minifiers know");
  return targets;
}

std::vector<ToolOptions> variantsOf(const Invocation& call) {
  std::vector<ToolOptions> variants = plainVariants();
  if (call.options.has("targets")) {
    const Json targets = targetsOf(call);
    for (const bool minifies : {false, true})
      variants.push_back({"", transformOptions(minifies, targets)});
  }
  return variants;
}

}  // namespace

Outcome check(const Invocation& call) {
  const Oracles oracles = chosenOracles(call.options);
  const bool withTools = oracles.status || oracles.judgeOutput();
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
    const Json row = rowOf(files.empty() ? kNoFile : files[index].string(), source, checked);
    found |= withTools ? !row["problems"].empty()
                       : checked.diagnosis.verdict.validity == Validity::kInvalid;
    call.output.row(row);
  };

  if (withTools) {
    const std::vector<ToolOptions> variants = variantsOf(call);
    size_t submitted = 0;
    size_t sent = 0;
    openCourt(call, laneSetup(call), oracles)
        .lanes.runInOrder<CheckJob>(
            [&] {
              return submitted < count ? std::optional(CheckJob{sourceAt(submitted++), variants})
                                       : std::nullopt;
            },
            [&](const CheckJob& job, const Checked& checked) {
              send(sent++, job.source, checked);
            });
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
