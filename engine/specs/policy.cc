#include "engine/specs/policy.h"

#include <algorithm>
#include <charconv>

#include "engine/base/json.h"
#include "engine/base/text.h"

namespace fuzzer::specs {
namespace {

struct Level {
  std::string_view family;
  uint64_t number;
};

std::optional<Level> levelOf(std::string_view slug) {
  const size_t dash = slug.rfind('-');
  if (dash == std::string_view::npos) return std::nullopt;
  Level level{slug.substr(0, dash), 0};
  const char* end = slug.data() + slug.size();
  const auto parsed = std::from_chars(slug.data() + dash + 1, end, level.number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(level) : std::nullopt;
}

}  // namespace

bool isSafeSlug(std::string_view slug) {
  return !slug.empty() && slug.size() <= 200 && slug[0] != '.' &&
         std::ranges::all_of(slug, [](char c) {
           return isLetter(c) || isDigit(c) || c == '-' || c == '_' || c == '.';
         });
}

Policy Policy::load(const fs::path& packageRoot) {
  const Json data = readJson(packageRoot / "data/spec-policy.json");
  return {data.at("indexUrl"),           data.at("families"), data.at("skipped"),
          data.at("external"),           data.at("required"), data.at("requiredTags"),
          data.at("requiredExampleTags")};
}

std::optional<std::string> Policy::slugOfLink(std::string_view href) const {
  href = trim(href);
  if (href.starts_with("./")) href.remove_prefix(2);
  if (href.ends_with('/')) {
    href.remove_suffix(1);
  } else if (contains(href, ".")) {
    return std::nullopt;  // A file, not a spec's folder.
  }
  const bool isCss = std::ranges::any_of(families, [&](const std::string& family) {
    return href == family || href.starts_with(family + '-');
  });
  return isCss && isSafeSlug(href) ? std::optional(std::string(href)) : std::nullopt;
}

Slugs Policy::latestLevels(const Slugs& listed) const {
  Slugs latest;
  std::map<std::string_view, std::pair<uint64_t, std::string_view>> highest;
  for (const std::string& slug : listed) {
    const auto level = levelOf(slug);
    const bool isSnapshot = level && level->family == "css" && slug.size() == 8;
    if (isSnapshot || skipped.contains(slug)) continue;
    if (level) {
      auto& best = highest[level->family];
      best = std::max(best, {level->number, slug});
    } else {
      latest.insert(slug);
    }
  }
  for (const auto& [family, best] : highest) latest.emplace(best.second);
  return latest;
}

}  // namespace fuzzer::specs
