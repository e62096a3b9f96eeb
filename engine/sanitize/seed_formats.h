// The formats of other projects' seeds. Each reader takes text with Unix newlines, and throws an
// Error that says what is malformed.
#pragma once

#include <string_view>
#include <vector>

#include "engine/sanitize/markup_generator.h"

namespace fuzzer::sanitize {

// DOMPurify's fixtures: the string after each `payload:` in JavaScript or JSON, which is never run.
std::vector<MarkupSeed> parseFixtures(std::string_view text);

// html5lib's tree tests as WPT uses them: each `#data`, with its `#config` as a policy.
std::vector<MarkupSeed> parseTreeTests(std::string_view text);

}  // namespace fuzzer::sanitize
