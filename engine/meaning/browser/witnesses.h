// Reads selectors as recipes for elements.
#pragma once

#include <string>
#include <vector>

#include "engine/meaning/browser/chain.h"
#include "engine/meaning/browser/sheet.h"

namespace fuzzer::meaning::browser {

// The attribute that selects the element which stands for a property list.
inline constexpr std::string_view kRuleAttribute = "data-rule";

// Names a property list alike in every spelling: "@keyframes fade 50%", "@page :first". A keyframe
// has one for each of its offsets.
std::vector<std::string> labelsOf(const Sheet& sheet, uint32_t propertyList);

// For each live item that has a block, elements that its declarations should reach, and some that
// they should just miss. Each matches as loosely as it can (`a b` has an element in between), so
// that of two selectors, the wider has a witness that the narrower does not match.
std::vector<std::vector<Chain>> witnessesOf(const Sheet& sheet);

}  // namespace fuzzer::meaning::browser
