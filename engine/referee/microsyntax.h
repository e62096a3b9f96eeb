// Small languages that are spelled in characters, inside or across tokens.
#pragma once

#include <span>
#include <string_view>

namespace fuzzer::referee {

// https://drafts.csswg.org/css-syntax-3/#urange-syntax
bool isUnicodeRange(std::string_view text);

// At least one command, and no error. https://w3c.github.io/svgwg/svg2-draft/paths.html#PathDataBNF
bool isPathData(std::string_view text);

// https://drafts.csswg.org/css-grid-2/#grid-template-areas-property
bool areGridAreas(std::span<const std::string_view> rows);

}  // namespace fuzzer::referee
