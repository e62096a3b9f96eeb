#pragma once

#include <string>
#include <string_view>

namespace fuzzer::css {

// "mask" for "-webkit-mask". Any other name stays.
std::string_view unprefixed(std::string_view name);
// The stylesheet without the prefixes of the four vendors.
std::string withoutPrefixes(std::string_view source);

}  // namespace fuzzer::css
