// The options that tools run under, as JSON objects. An empty text stands for the defaults.
// Formatters get Prettier's options, and transformers lightningcss's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/base/json.h"
#include "engine/base/random.h"
#include "engine/lanes/adapter.h"

namespace fuzzer {

struct ToolOptions {
  std::string format;
  std::string transform;
  std::string sanitize;  // A policy.

  std::string of(Operation operation) const {
    if (operation == Operation::kSanitize) return sanitize;
    if (operation == Operation::kFormat) return format;
    return operation == Operation::kTransform ? transform : "";
  }
  auto fields() { return std::tie(format, transform, sanitize); }
  bool operator==(const ToolOptions&) const = default;
};

ToolOptions drawOptions(Random& random);

// `targets` maps browsers to versions as lightningcss does, or is null. Two safeguards come with
// targets, so that Chromium is a fair judge: it is among them, and the lowerings that are
// approximate by design are excluded.
std::string transformOptions(bool minifies, Json targets);

// The defaults, and with `minify`.
inline std::vector<ToolOptions> plainVariants() {
  return {{}, {"", transformOptions(true, nullptr)}};
}

enum class Safeguards : uint8_t { kKept, kDropped };

// The same options with one thing less, the largest cuts first.
std::vector<std::string> simplerOptions(std::string_view options, Safeguards safeguards);

Json parseOptions(std::string_view options);
std::string optionsText(const Json& options);

}  // namespace fuzzer
