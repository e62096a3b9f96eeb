// The URL oracle.
#pragma once

#include <string_view>
#include <vector>

#include "engine/oracle/tally.h"
#include "engine/sanitize/rules.h"

namespace fuzzer::sanitize {

// Adds a breach for each URL that a browser would read from the tree and that the rules refuse.
void findUrlBreaches(const Tree& tree, const Rules& rules, std::vector<Breach>& breaches,
                     Tally& tally);

// Whether the source is one element with a URL that the policy allows, which `output` lacks.
bool dropsAllowedUrl(std::string_view source, const Tree& output, const Rules& rules);

}  // namespace fuzzer::sanitize
