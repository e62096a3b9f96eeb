#include "engine/css/vendor.h"

#include "engine/base/text.h"

namespace fuzzer::css {

std::string_view unprefixed(std::string_view name) {
  if (!name.starts_with('-') || name.starts_with("--")) return name;
  const size_t dash = name.find('-', 1);
  return dash == std::string_view::npos ? name : name.substr(dash + 1);
}

std::string withoutPrefixes(std::string_view source) {
  std::string plain(source);
  for (const std::string_view prefix : {"-webkit-", "-moz-", "-ms-", "-o-"})
    plain = replaceAll(plain, prefix, "");
  return plain;
}

}  // namespace fuzzer::css
