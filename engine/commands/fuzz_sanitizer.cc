#include "engine/commands/adapter_table.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/conduct.h"
#include "engine/commands/hunt_plan.h"
#include "engine/commands/publisher.h"
#include "engine/generate/dictionary.h"
#include "engine/sanitize/policy.h"

namespace fuzzer::commands {
namespace {

constexpr uint64_t kEndlessCases = uint64_t{1} << 52;

std::string readPolicy(const fs::path& path) {
  const Json policy = readJson(path);
  try {
    return sanitize::Policy::fromJson(policy).text();
  } catch (const Error& error) {
    throw Error(path.string(), ": ", error.what());
  }
}

sanitize::MarkupInputs readInputs(const Options& options) {
  sanitize::MarkupInputs inputs;
  if (options.has("seeds")) inputs.seeds = sanitize::readMarkupSeeds(options.text("seeds"));
  if (options.has("dict")) inputs.words = readDictionary(options.text("dict"));
  if (options.has("policy")) inputs.policy = readPolicy(options.text("policy"));
  return inputs;
}

CampaignPlan planOf(const Invocation& call, const Json& run, const sanitize::MarkupInputs& inputs) {
  const Options& options = call.options;
  const bool isCounted = options.isGiven("iterations");
  if (options.has("seed-pass") && (isCounted || options.has("time")))
    throw Error("--seed-pass always runs the same cases, and takes no --",
                isCounted ? "iterations" : "time");
  CampaignPlan plan{"chosen", seedIn(run), options.number("iterations"), timeoutMs(options)};
  plan.findsCauses = true;
  plan.shard = shardIn(run);
  if (options.has("time")) plan.timeMs = durationOf(options.text("time"));
  if (options.has("time") && !isCounted) plan.cases = kEndlessCases;
  if (options.has("seed-pass")) {
    std::vector<Case> cases = sanitize::MarkupGenerator(call.host.packageRoot, inputs).seedPass();
    plan.cases = cases.size();
    plan.selection.emplace();
    for (size_t index = 0; index < cases.size(); ++index)
      (*plan.selection)[index / kBatchCases].push_back(std::move(cases[index]));
  }
  return plan;
}

}  // namespace

Outcome fuzzSanitizer(const Invocation& call) {
  const Options& options = call.options;
  const std::unique_ptr<Secrecy> secrecy = secrecyOf(call);
  Json run = describeSearch(options, secrecy.get());
  run.update(
      {{"command", "fuzz-sanitizer"}, {"syntax", "html"}, {"strict", options.has("strict")}});
  sanitize::MarkupInputs inputs = readInputs(options);
  const CampaignPlan plan = planOf(call, run, inputs);
  if (plan.cases != kEndlessCases) run["iterations"] = plan.cases;
  Standing standing(run);

  const Oracles oracles{.status = false,
                        .sanitizers = true,
                        .isStrict = options.has("strict"),
                        .isPolicyFixed = options.has("policy")};
  LaneSetup setup = laneSetupFor(call, chooseSanitizers(options, call.host.packageRoot),
                                 {.markup = std::move(inputs)});
  setup.smoke = {Operation::kSanitize, "<b>text</b>", sanitize::Policy{.tags = {"b"}}.text()};
  requireWatchedTools(run, setup.adapters);
  const Court court = openCourt(call, std::move(setup), oracles);

  const fs::path out =
      options.has("out") ? fs::path(options.text("out")) : hunt::freshFolder("sanitizer");
  // A private run's folder is there to be published.
  const hunt::HuntFolder folder(out, secrecy ? hunt::Opening::kNew : hunt::Opening::kNewForOwner);
  hunt::HuntTotals totals;
  Publisher publisher({call,
                       court,
                       folder,
                       {{"environment", describeEnvironment(call, court, nullptr)}, {"run", run}},
                       secrecy.get(),
                       options.has("show-markup")},
                      std::move(standing), totals);
  return publisher.conduct([&] { publisher.runCampaign(plan); });
}

}  // namespace fuzzer::commands
