// The lists of a Policy, which are sorted and unique so that equal policies have one text.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/text.h"

namespace fuzzer::sanitize {

using Names = std::vector<std::string>;

inline bool hasName(const Names& names, std::string_view name) {
  return std::ranges::binary_search(names, name, std::less());
}

inline void addName(Names& names, std::string_view name) {
  const auto at = std::ranges::lower_bound(names, name, std::less());
  if (at == names.end() || *at != name) names.emplace(at, name);
}

// Makes Names of any list. For a list that the user brings, adding one by one is quadratic.
inline void sortNames(Names& names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
}

// Whether a tag or an attribute can be written with this name.
inline bool isName(std::string_view text) {
  return !text.empty() && std::ranges::none_of(text, [](char c) {
    return static_cast<uint8_t>(c) <= ' ' ||
           std::string_view("<>/=\"'").find(c) != std::string::npos;
  });
}

inline bool isScheme(std::string_view text) {
  return !text.empty() && isLetter(text.front()) && std::ranges::all_of(text, [](char c) {
    return isLetter(c) || isDigit(c) || c == '+' || c == '-' || c == '.';
  });
}

}  // namespace fuzzer::sanitize
