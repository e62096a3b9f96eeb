#include "engine/specs/corpus.h"

#include <unordered_set>

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/specs/examples.h"

namespace fuzzer::specs {
namespace {

std::optional<Slugs> slugsAt(const Json& manifest, const char* key) {
  const auto list = manifest.find(key);
  if (list == manifest.end() || !list->is_array()) return std::nullopt;
  Slugs slugs;
  for (const Json& slug : *list) {
    if (!slug.is_string()) return std::nullopt;
    slugs.insert(slug.get<std::string>());
  }
  return slugs;
}

}  // namespace

Corpus Corpus::read(const fs::path& path) {
  const Json manifest = readJson(path);
  if (!manifest.contains("examples") || !manifest["examples"].is_array()) {
    throw Error(path.string(), " has no manifest with an examples list");
  }
  Corpus corpus{textAt(manifest, "fetchedAt"), slugsAt(manifest, "selectedSlugs"),
                slugsAt(manifest, "downloadedSlugs")};
  for (const Json& failure : manifest.value("failedSpecs", Json::array())) {
    corpus.failed.insert(textAt(failure, "slug"));
  }
  for (const Json& example : manifest["examples"]) {
    corpus.extracted.push_back({textAt(example, "slug"), textAt(example, "source")});
    if (corpus.extracted.back().slug.empty()) {
      throw Error(path.string(), ": example ", corpus.extracted.size(), " has no slug");
    }
  }
  return corpus;
}

std::vector<std::string> Corpus::defects() const {
  std::vector<std::string> found;
  if (!selected) found.emplace_back("its manifest has no selectedSlugs");
  if (!downloaded) found.emplace_back("its manifest has no downloadedSlugs");
  if (!failed.empty())
    found.push_back("it is partial: the download failed for " + join(failed, ", "));
  return found;
}

std::vector<SpecExample> Corpus::normalized(const fs::path& packageRoot, uint64_t limit) const {
  const Normalizer normalizer(packageRoot);
  std::vector<SpecExample> usable;
  std::unordered_set<std::string> seen;
  for (const auto& [slug, source] : extracted) {
    if (limit != 0 && usable.size() == limit) break;
    // An example's `div` and the `pre` in it come to the same stylesheet.
    if (auto css = normalizer.normalize(source); css && seen.insert(cat(slug, ' ', *css)).second) {
      usable.push_back({slug, std::move(*css)});
    }
  }
  return usable;
}

std::optional<std::string> staleness(const std::string& fetchedAt, uint64_t maxAgeHours) {
  // Clocks and time zones may be off, but a date further ahead than this would never go stale.
  constexpr double kFutureHours = 24;
  const auto age = hoursSince(fetchedAt);
  if (!age || *age < -kFutureHours) return "it has no valid fetchedAt";
  if (*age <= static_cast<double>(maxAgeHours)) return std::nullopt;
  return cat("it is stale: fetched ", fixed(*age, 0),
             " hours ago, and --max-spec-corpus-age-hours is ", maxAgeHours);
}

}  // namespace fuzzer::specs
