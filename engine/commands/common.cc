#include "engine/commands/common.h"

#include <array>

#include "engine/base/error.h"
#include "engine/commands/adapter_table.h"
#include "engine/lanes/warm_pools.h"
#include "engine/oracle/status.h"

namespace fuzzer::commands {
namespace {

constexpr uint64_t kMaxJobs = 1024;

// For the V8 of a lane that recovers by forking.
constexpr std::array kForkingFlags = {
    // A fork keeps only the calling thread.
    "--single-threaded",
    // On one thread, V8 often takes Prettier's nodes for long-lived, and then runs a third slower.
    "--no-allocation-site-pretenuring",
    // After each fork, all of the young generation is copied. In MiB.
    "--max-semi-space-size=4",
};

// The commit of the checkout that holds the path. Empty if there is none, or git is not installed.
std::string gitHeadOf(const fs::path& path) {
  const fs::path folder = fs::is_directory(path) ? path : path.parent_path();
  os::Pipe output;
  try {
    os::reap(os::spawn(
        {.command = {"git", "-C", folder, "describe", "--always", "--dirty", "--exclude=*"},
         .descriptors = {-1, output.writeEnd.get(), -1}}));
  } catch (const Error&) {
    return "";
  }
  output.writeEnd = Descriptor();
  return std::string(trim(readAll(output.readEnd.get(), "git's output")));
}

// "npm/11.0.0 node/v24.0.0 linux x64" gives "npm@11.0.0".
std::string packageManager() {
  const char* agent = std::getenv("npm_config_user_agent");
  return agent == nullptr ? "" : replaceAll(split(agent, " ")[0], "/", "@");
}

void setIfKnown(Json& object, const char* key, const std::string& value) {
  if (!value.empty()) object[key] = value;
}

// Without a file of the user's, a lane reads ours itself: once, and not for each warm call.
std::vector<Family> familiesOf(const Invocation& call) {
  if (!call.options.has("families")) return {};
  return loadFamilies({call.options.text("families"), call.host.packageRoot / kOurFamilies});
}

}  // namespace

RunSeed seedOf(const Options& options) { return {options.number("seed"), options.text("seed")}; }

reduce::Limits reductionLimits(const Options& options) {
  return {options.has("byte-minimize") ? reduce::Depth::kSpans : reduce::Depth::kTokens,
          options.number("minimize-attempts")};
}

uint64_t timeoutMs(const Options& options) {
  return options.has("timeout-ms") ? options.number("timeout-ms") : kDefaultTimeoutMs;
}

const std::string& eitherOption(const Options& options, std::string_view first,
                                std::string_view second) {
  if (!options.has(first) && !options.has(second)) {
    throw Error("--", first, " or --", second, " is required");
  }
  return options.text(options.has(first) ? first : second);
}

std::vector<std::string> scriptCommand(const Invocation& call, std::string_view script) {
  std::vector<std::string> command = call.host.nodeCommand;
  command.push_back(call.host.packageRoot / script);
  return command;
}

size_t jobsOf(const Options& options) {
  const uint64_t jobs = options.has("jobs") ? options.number("jobs") : os::availableCores();
  if (jobs > kMaxJobs) throw Error("--jobs must be at most ", kMaxJobs);
  return jobs;
}

LaneSetup laneSetup(const Invocation& call, std::vector<SpecExample> examples) {
  return laneSetupFor(call, chooseAdapters(call.options), {.examples = std::move(examples)});
}

LaneSetup laneSetupFor(const Invocation& call, std::vector<AdapterSpec> adapters,
                       JobContext context) {
  context.packageRoot = call.host.packageRoot;
  context.families = familiesOf(call);
  for (AdapterSpec& adapter : adapters) adapter.survivesFork &= call.host.canFork;
  LaneSetup setup{.command = call.host.nodeCommand,
                  .adapters = std::move(adapters),
                  .timeoutMs = call.options.number("timeout-ms"),
                  .context = wire::encode(context)};
  if (setup.recoversByFork())
    setup.command.insert(setup.command.end(), kForkingFlags.begin(), kForkingFlags.end());
  setup.command.push_back(call.host.packageRoot / "js/lane/main.cjs");
  return setup;
}

Lanes openLanes(const Invocation& call, const LaneSetup& setup) {
  const size_t jobs = jobsOf(call.options);
  WarmPools* warm = call.host.warmPools;
  return {warm != nullptr ? warm->borrow(setup, jobs) : std::make_shared<LanePool>(setup, jobs),
          call.stop};
}

Lanes openLanes(const Invocation& call) { return openLanes(call, laneSetup(call)); }

std::string readSource(const fs::path& path) { return readText(path, kMaxSourceBytes); }

std::vector<FoundFile> findSources(const fs::path& root) { return findFiles(root, ".css"); }

KnownSet loadKnownCases(const Invocation& call, const Lanes& lanes, bool triesFormatter,
                        std::vector<Observation>* cases) {
  const std::string& root = call.options.text("known-dir");
  const std::vector<FoundFile> files = findSources(root);
  KnownSet known;
  lanes.replay(
      files.size(),
      [&](size_t index) { return Probe{readSource(files[index].path), triesFormatter}; },
      [&](size_t, const Observation& filed) {
        if (!isInteresting(filed.results)) return;
        known.add(filed);
        if (cases != nullptr) cases->push_back(filed);
      });
  call.output.note(
      cat("Known from ", root, ": ", counted(known.fingerprintCount(), "source fingerprint"), ", ",
          known.familyCount(), known.familyCount() == 1 ? " issue family." : " issue families."));
  return known;
}

Outcome conclude(const Invocation& call, const GateReport& report) {
  call.output.row(report.row());
  return report.passed() ? Outcome::kDone : Outcome::kFailed;
}

Json describeEnvironment(const Invocation& call, const LaneSetup& setup, const Lanes& lanes) {
  auto described = lanes.submit(DescribeJob());
  const std::string gitHead =
      fs::exists(call.host.packageRoot / ".git") ? gitHeadOf(call.host.packageRoot) : "";
  const LaneDescription lane = lanes.await(described);
  Json environment = {{"node", lane.runtimeVersion}};
  setIfKnown(environment, "packageManager", packageManager());
  setIfKnown(environment, "cssFuzzerGitHead", gitHead);
  for (size_t index = 0; index < setup.adapters.size(); ++index) {
    if (setup.adapters[index].role == Role::kParser) continue;
    const Release& release = lane.releases[index];
    Json parser = {{"parser", setup.adapters[index].name}, {"packageName", release.packageName}};
    setIfKnown(parser, "version", release.version);
    const AdapterSpec& spec = setup.adapters[index];
    const bool isOnDisk = spec.kind != "program" && !spec.location.empty();
    // An install under node_modules is no part of the checkout around it.
    const bool isSource =
        isOnDisk && !contains(spec.location, "/node_modules/") &&
        !fs::exists(fs::path(spec.location) / "node_modules" / release.packageName);
    setIfKnown(parser, "gitHead", isSource ? gitHeadOf(spec.location) : release.gitHead);
    if (isOnDisk) parser["location"] = spec.location;
    environment["parsers"].push_back(parser);
  }
  return environment;
}

}  // namespace fuzzer::commands
