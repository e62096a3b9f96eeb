#include "engine/sanitize/allowances.h"

#include <algorithm>
#include <array>

namespace fuzzer::sanitize {
namespace {

constexpr Allowances kNone;

// docs/sanitizer-oracles.md has the same table in words.
constexpr auto kAllowances = std::to_array<Allowances>({
    {.kind = "dompurify",
     .dataUrlTags = "audio image img source track video",
     .uncheckedUrls = "imagesrcset ping srcset",
     .keepsRelativeUrls = true,
     .hasOneAttributeList = true,
     .allowsTbodyWithTable = true},
    {.kind = "sanitize-html",
     .uncheckedUrls = "by from ping to values",
     .unreadTags = "script style",
     .keepsRelativeUrls = true,
     .buildsNoTree = true},
    {.kind = "xss",
     .schemes = "data ftp http https mailto tel",
     .uncheckedUrls = "background by cite data from imagesrcset longdesc ping poster srcset to "
                      "values xlink:href",
     .keepsRelativeUrls = true,
     .buildsNoTree = true},
    {.kind = "ammonia", .uncheckedUrls = "imagesrcset longdesc", .goesByLocalNames = true},
});

}  // namespace

const Allowances& allowancesOf(std::string_view kind) {
  const auto* found = std::ranges::find(kAllowances, kind, &Allowances::kind);
  return found == kAllowances.end() ? kNone : *found;
}

}  // namespace fuzzer::sanitize
