// The formats of other projects' seeds. Each reader takes text with Unix newlines, and throws an
// Error that says what is malformed.
#pragma once

#include <string_view>
#include <vector>

#include "engine/sanitize/markup_generator.h"

namespace fuzzer::sanitize {

// Throws an Error if there would be more seeds than we take.
void addSeed(std::vector<MarkupSeed>& seeds, MarkupSeed seed);

// DOMPurify's fixtures: the string after each `payload:` in JavaScript or JSON, which is never run.
std::vector<MarkupSeed> parseFixtures(std::string_view text);

// html5lib's tree tests as WPT uses them: each `#data`, with its `#config` as a policy.
std::vector<MarkupSeed> parseTreeTests(std::string_view text);

// Any format, told by the file's extension, in lower case, and its text, with any newlines.
std::vector<MarkupSeed> parseSeedFile(std::string_view saved, std::string_view extension);

}  // namespace fuzzer::sanitize
