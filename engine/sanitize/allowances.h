#pragma once

#include <string_view>

namespace fuzzer::sanitize {

// What a sanitizer documents that it lets through, or has no option to forbid. Lists have single
// spaces between their words.
struct Allowances {
  std::string_view kind;           // As in AdapterSpec.
  std::string_view schemes;        // Pass under any policy.
  std::string_view dataUrlTags;    // May have a `data:` URL.
  std::string_view uncheckedUrls;  // Attributes whose URLs it does not claim to read.
  std::string_view unreadTags;     // It warns that it copies their content, if they are allowed.
  bool keepsRelativeUrls = false;
  bool hasOneAttributeList = false;  // What is allowed on one tag is allowed on all.
  bool goesByLocalNames = false;     // `href` also allows `xlink:href`.
  bool allowsTbodyWithTable = false;
  // It judges each tag alone, wherever that ends up, so only what is refused counts as new.
  bool buildsNoTree = false;
};

// None for a user's module or program.
const Allowances& allowancesOf(std::string_view kind);

}  // namespace fuzzer::sanitize
