// Which specs matter: data/spec-policy.json, and the rules that apply it to the drafts' index.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/base/files.h"

namespace fuzzer::specs {

using Slugs = std::set<std::string>;

struct Policy {
  static Policy load(const fs::path& packageRoot);

  // The slug that a link in the index names, if it is that of a CSS spec.
  std::optional<std::string> slugOfLink(std::string_view href) const;
  // The highest level of each family among `listed`, without snapshots, profiles and jokes.
  Slugs latestLevels(const Slugs& listed) const;

  std::string indexUrl;
  Slugs families;
  Slugs skipped;
  std::map<std::string, std::string> external;  // The URL of each spec that is hosted elsewhere.
  Slugs required;
  std::set<std::string> requiredTags;
  std::set<std::string> requiredExampleTags;
};

// Whether it can name a file and a URL's path segment, and nothing else.
bool isSafeSlug(std::string_view slug);

}  // namespace fuzzer::specs
