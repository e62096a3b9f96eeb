// What every libFuzzer target shares. A target is one file that defines `exercise`.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/base/error.h"

namespace fuzzer {

// Gets text as readText would give it. Any exception that leaves it counts as a crash.
void exercise(std::string_view text);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "Broken property: %s\n", property);
  std::abort();
}

inline std::optional<std::string> decoded(std::string_view bytes) {
  std::string text;
  return css_fuzzer_decode(rust::slice(bytes), rust::sink(text)) ? std::optional(text)
                                                                 : std::nullopt;
}

inline bool isUtf8(std::string_view bytes) { return decoded(cat(' ', bytes)).has_value(); }

// What `read` returns, or nothing if it refuses its input with an Error that can be shown.
template <class Read>
auto unlessRefused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error& error) {
    require(isUtf8(error.what()), "a refusal is UTF-8");
    return std::nullopt;
  }
}

}  // namespace fuzzer

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is a program of one file.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  const auto text = fuzzer::decoded({bytes, size});
  if (!text) return -1;  // Keeps it out of the corpus.
  // A copy with nothing after it, so that ASan sees a read of one byte too many.
  const std::vector<char> exact(text->begin(), text->end());
  fuzzer::exercise({exact.data(), exact.size()});
  return 0;
}
