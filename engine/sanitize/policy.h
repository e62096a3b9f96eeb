// What a sanitizer is told to allow. docs/markup.md has its JSON form, which adapters get.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/json.h"

namespace fuzzer::sanitize {

// What becomes of an element that is not allowed: "escape", "unwrap" or "remove".
enum class Disposal : uint8_t { kEscape, kUnwrap, kRemove };

// Names are in lower case. The JSON keys are the members' names.
struct Policy {
  std::vector<std::string> tags;                               // In any allowed namespace.
  std::map<std::string, std::vector<std::string>> attributes;  // By tag, or "*" for all.
  std::vector<std::string> attributePrefixes;                  // Such as "data-".
  std::vector<std::string> schemes;                            // Without the colon.
  std::vector<std::string> removeWithContent;
  Disposal disallowed = Disposal::kUnwrap;
  bool relativeUrls = true;
  bool comments = false;
  bool svg = true;
  bool mathml = true;

  // Absent keys have the defaults above. Throws an Error that names an unknown key or a bad value.
  static Policy fromJson(const Json& json);
  // One line with every key, as Exam::options holds it.
  std::string text() const;
};

// The same policy with less in it, the largest cuts first. Both sides are Policy::text().
std::vector<std::string> simplerPolicies(std::string_view policy);

}  // namespace fuzzer::sanitize
