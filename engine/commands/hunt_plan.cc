#include "engine/commands/hunt_plan.h"

#include <charconv>
#include <cmath>
#include <random>
#include <set>

#include "engine/campaign/shard.h"
#include "engine/commands/common.h"
#include "engine/generate/dictionary.h"
#include "engine/generate/mutate.h"
#include "engine/grammar/catalog.h"

namespace fuzzer::commands {
namespace {

hunt::Techniques techniquesWithout(std::string_view names) {
  hunt::Techniques techniques;
  const std::map<std::string_view, bool*> switches = {{"schedule", &techniques.schedule},
                                                      {"screen", &techniques.screen},
                                                      {"steer", &techniques.steer},
                                                      {"mutate", &techniques.mutate},
                                                      {"swarm", &techniques.swarm}};
  for (const std::string_view name : split(names, ",")) {
    if (trim(name) == "guidance") {
      techniques = {false, false, false, false, false, true};
    } else if (const auto found = switches.find(trim(name)); found != switches.end()) {
      *found->second = false;
    } else if (!names.empty()) {
      throw Error(
          "--without takes guidance, or any of schedule, screen, steer, mutate and swarm, not ",
          name);
    }
  }
  return techniques;
}

std::vector<std::string> piecesOf(const fs::path& root) {
  std::set<std::string> pieces;
  for (const FoundFile& file : findSources(root)) {
    for (std::string& piece : cutIntoPieces(readSource(file.path))) pieces.insert(std::move(piece));
  }
  if (pieces.empty()) throw Error("--corpus: there is no rule in any .css file of ", root.string());
  return {pieces.begin(), pieces.end()};
}

// Throws an Error unless the focus is a tool, a property, an at-rule or a spec.
bool isPropertyInFocus(const Invocation& call, const std::string& focus,
                       const std::vector<AdapterSpec>& adapters) {
  if (std::ranges::count(adapters, focus, &AdapterSpec::name) > 0) return false;
  const grammar::Catalog catalog = grammar::Catalog::load(call.host.packageRoot);
  if (catalog.entries.contains(cat('\'', focus, '\''))) return true;
  for (const auto& [name, entry] : catalog.entries) {
    if ((name == focus && name.starts_with('@')) ||
        std::ranges::count(entry.urls, focus, grammar::specSlug) > 0)
      return false;
  }
  throw Error(
      "--focus takes a tool, a spec such as css-color-5, an at-rule such as @scope or a property, "
      "not ",
      focus);
}

}  // namespace

double durationOf(std::string_view text) {
  static const std::map<std::string, double> kUnits = {
      {"", 1000}, {"ms", 1}, {"s", 1000}, {"m", 60'000}, {"min", 60'000}, {"h", 3'600'000}};
  double amount = 0;
  const char* end =
      std::from_chars(text.data(), text.data() + text.size(), amount, std::chars_format::fixed).ptr;
  const auto unit = kUnits.find(lowercase(trim(text.substr(end - text.data()))));
  if (unit == kUnits.end() || !std::isfinite(amount) || amount <= 0 || amount >= 1e9)
    throw Error("--time must be such as 90s, 10m or 2h, not \"", text, '"');
  return amount * unit->second;
}

std::unique_ptr<Secrecy> secrecyOf(const Invocation& call) {
  if (call.options.has("private")) return std::make_unique<Secrecy>(call);
  if (call.options.has("recipient"))
    throw Error("--recipient is for --private, without which nothing is encrypted");
  return nullptr;
}

uint64_t seedIn(const Json& run) {
  return Options({{"seed", OptionKind::kSeed}}, {{"seed", textAt(run, "seed")}}).number("seed");
}

Shard shardIn(const Json& run) {
  return run.contains("shard") ? Shard::parse(textAt(run, "shard")) : Shard();
}

Json describeSearch(const Options& options, const Secrecy* secrecy, const Json& earlier) {
  const bool isSeedPass = options.has("seed-pass");
  Json run = {{"command", "hunt"},
              {"seed", cat(isSeedPass ? 1 : std::random_device()())},
              {"syntax", "css"},
              {"timeoutMs", timeoutMs(options)}};
  for (const auto& [option, key] : {std::pair("seed", "seed"),
                                    {"shard", "shard"},
                                    {"focus", "focus"},
                                    {"corpus", "corpus"},
                                    {"dict", "dict"},
                                    {"seeds", "seeds"},
                                    {"policy", "policy"},
                                    {"without", "without"},
                                    {"known", "known"},
                                    {"ignore", "ignore"},
                                    {"fail-on", "failOn"}}) {
    if (options.has(option)) {
      run[key] = options.text(option);
    } else if (const std::string before = textAt(earlier, key); !before.empty()) {
      run[key] = before;
    }
  }
  if (secrecy != nullptr) run["seed"] = secrecy->seed();
  if (isSeedPass) run["seedPass"] = true;
  return run;
}

hunt::HuntPlan planHunt(const Invocation& call, const Json& run,
                        const std::vector<AdapterSpec>& adapters) {
  hunt::HuntPlan plan{.seed = caseSeed(seedIn(run), shardIn(run).index - 1),
                      .techniques = techniquesWithout(textAt(run, "without")),
                      .focus = textAt(run, "focus")};
  plan.focusIsProperty = !plan.focus.empty() && isPropertyInFocus(call, plan.focus, adapters);
  if (run.contains("corpus")) plan.ownPieces = piecesOf(textAt(run, "corpus"));
  if (run.contains("dict")) plan.words = readDictionary(textAt(run, "dict"));
  return plan;
}

}  // namespace fuzzer::commands
