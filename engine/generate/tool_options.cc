#include "engine/generate/tool_options.h"

#include <array>

namespace fuzzer {
namespace {

// Of lightningcss's Features: TextDecorationThicknessPercent, FontFamilySystemUi, LogicalProperties
// and LightDark. Excluding DirSelector as well would stop it from rewriting any selector list.
constexpr uint32_t kApproximateLowerings = 1 << 5 | 1 << 16 | 1 << 19 | 1 << 20;
constexpr size_t kRecentChrome = 130;

size_t versionOf(size_t major) { return major << 16; }

Json drawTargets(Random& random) {
  Json targets = {{"chrome", versionOf(random.between(88, kRecentChrome))}};
  if (random.percent(35)) targets["safari"] = versionOf(random.between(14, 18));
  if (random.percent(25)) targets["firefox"] = versionOf(random.between(90, 130));
  return targets;
}

}  // namespace

Json parseOptions(std::string_view options) {
  return options.empty() ? Json::object() : Json::parse(options);
}

std::string optionsText(const Json& options) { return options.empty() ? "" : jsonLine(options); }

std::string transformOptions(bool minifies, Json targets) {
  Json options = Json::object();
  if (minifies) options["minify"] = true;
  if (!targets.is_null()) {
    if (!targets.contains("chrome")) targets["chrome"] = versionOf(kRecentChrome);
    options["targets"] = std::move(targets);
    options["exclude"] = kApproximateLowerings;
  }
  return optionsText(options);
}

ToolOptions drawOptions(Random& random) {
  Json format = Json::object();
  if (random.percent(40)) format["printWidth"] = random.pick(std::array{1, 10, 20, 40, 120});
  if (random.percent(25)) format["singleQuote"] = true;
  if (random.percent(15)) format["tabWidth"] = random.pick(std::array{0, 4, 8});
  if (random.percent(10)) format["useTabs"] = true;
  const bool minifies = random.percent(75);
  return {optionsText(format),
          transformOptions(minifies, random.percent(30) ? drawTargets(random) : Json())};
}

std::vector<std::string> simplerOptions(std::string_view options, Safeguards safeguards) {
  if (options.empty()) return {};
  const Json all = parseOptions(options);
  std::vector<std::string> simpler = {""};
  const auto offerWithout = [&](const Json::json_pointer& parent, const std::string& key) {
    Json fewer = all;
    fewer[parent].erase(key);
    if (!fewer.contains("targets")) fewer.erase("exclude");
    if (!fewer.empty()) simpler.push_back(optionsText(fewer));
  };
  for (const auto& [key, value] : all.items()) {
    if (key != "exclude" || safeguards == Safeguards::kDropped)
      offerWithout(Json::json_pointer(), key);
  }
  const Json targets = all.value("targets", Json::object());
  for (const auto& [browser, version] : targets.items()) {
    if (browser != "chrome") offerWithout(Json::json_pointer("/targets"), browser);
  }
  return simpler;
}

}  // namespace fuzzer
