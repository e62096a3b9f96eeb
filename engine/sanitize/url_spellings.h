// URLs as they are written in an attribute, with schemes that are hard to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/random.h"
#include "engine/sanitize/policy.h"

namespace fuzzer::sanitize {

// No URL has a quote. Its body is an inert word, its host under .invalid.
// The scheme is more often one that the policy refuses.
std::string drawUrl(const Policy& policy, Random& random);

// The plain URL, and each respelling of it once.
std::vector<std::string> everySpelling(std::string_view scheme);
std::vector<std::string> everyRelativeUrl();

// The URL as the value of this attribute: for `srcset` and `ping`, one in a list.
std::string asValueOf(std::string_view attribute, std::string url, Random& random);

}  // namespace fuzzer::sanitize
