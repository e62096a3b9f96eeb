// The reader of --dict.
#include "engine/generate/dictionary.h"

#include "tests/libfuzzer/harness.h"

namespace fuzzer {
namespace {

std::string entryFor(std::string_view value) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string line = "name=\"";
  for (const uint8_t byte : value) {
    if (byte < ' ' || byte >= 0x7F) {
      line += cat("\\x", kHex[byte >> 4], kHex[byte & 15]);
    } else {
      line += cat(byte == '"' || byte == '\\' ? "\\" : "", static_cast<char>(byte));
    }
  }
  return line + "\"\n";
}

}  // namespace

void exercise(std::string_view text) {
  if (const auto values = unlessRefused([&] { return parseDictionary(text); })) {
    std::string written;
    for (const std::string& value : *values) {
      require(!value.empty() && isUtf8(value), "a word is text");
      written += entryFor(value);
    }
    require(parseDictionary(written) == *values, "the words read back");
  }
  if (text.empty() || text.starts_with(kBom)) return;
  require(parseDictionary(entryFor(text)) == std::vector{std::string(text)},
          "any text can be a word");
}

}  // namespace fuzzer
