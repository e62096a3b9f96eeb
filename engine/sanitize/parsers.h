// The parsers that read a sanitizer's output, each as a `div` fragment with scripting on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/lanes/runner.h"

namespace fuzzer::sanitize {

enum class Parser : uint8_t { kHtml5ever, kParse5, kChromium };

std::string_view nameOf(Parser parser);

// The tree in the form of tree.h. None if the parser fails, or is parse5 and the runner lacks it.
// Throws an Error if Chromium does not start.
std::optional<std::string> parseWith(Parser parser, std::string_view html, Runner& runner);
std::optional<std::string> parseWithHtml5ever(std::string_view html);

}  // namespace fuzzer::sanitize
