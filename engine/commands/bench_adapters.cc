#include <algorithm>

#include "engine/base/error.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/generate/css_generator.h"

namespace fuzzer::commands {
namespace {

// Bounds a job's journal.
constexpr size_t kCallsPerJob = 20'000;

std::vector<std::string> sourcesOf(const Invocation& call) {
  const Options& options = call.options;
  if (std::ranges::count_if(std::array{"source", "dir", "generated"},
                            [&](const char* name) { return options.has(name); }) > 1) {
    throw Error("give only one of --source, --dir and --generated");
  }
  std::vector<std::string> sources;
  if (options.has("dir")) {
    for (const FoundFile& file : findSources(options.text("dir"))) {
      sources.push_back(readSource(file.path));
    }
    if (sources.empty()) throw Error("there are no .css files in ", options.text("dir"));
  } else if (options.has("generated")) {
    const CssGenerator generator(call.host.packageRoot);
    for (uint64_t index = 0; index < options.number("generated"); ++index) {
      sources.push_back(generator.generate(caseSeed(options.number("seed"), index)).source);
    }
  } else {
    sources.push_back(options.has("source") ? options.text("source") : "a { color: red; }");
  }
  return sources;
}

Timing timeAdapter(const Lanes& lanes, size_t adapter, const std::vector<std::string>& sources,
                   uint64_t iterations) {
  Timing total;
  for (auto first = sources.begin(); first != sources.end();) {
    const auto last = first + std::min<ptrdiff_t>(kCallsPerJob, sources.end() - first);
    const uint64_t roundsPerJob = kCallsPerJob / (last - first);
    for (uint64_t done = 0; done < iterations; done += roundsPerJob) {
      const Timing part =
          lanes.run(BenchJob{adapter, {first, last}, std::min(roundsPerJob, iterations - done)});
      total.totalMs += part.totalMs;
      addTo(total.statuses, part.statuses);
    }
    first = last;
  }
  return total;
}

}  // namespace

Outcome benchAdapters(const Invocation& call) {
  const std::vector<std::string> sources = sourcesOf(call);
  const uint64_t iterations = call.options.number("iterations");
  LaneSetup setup = laneSetup(call);
  setup.needsAllTools = false;
  const Lanes lanes = openLanes(call, setup);
  for (size_t adapter = 0; adapter < setup.adapters.size(); ++adapter) {
    const Timing timing = timeAdapter(lanes, adapter, sources, iterations);
    const double averageMs = timing.totalMs / static_cast<double>(iterations * sources.size());
    Json statuses = Json::object();
    for (const std::string_view status : kStatusNames) {
      const auto found = timing.statuses.find(std::string(status));
      if (found != timing.statuses.end()) statuses[found->first] = found->second;
    }
    call.output.row({{"parser", setup.adapters[adapter].name},
                     {"iterations", iterations * sources.size()},
                     {"totalMs", timing.totalMs},
                     {"avgMs", averageMs},
                     {"parsesPerSecond", 1000 / averageMs},
                     {"statusCounts", statuses}});
  }
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
