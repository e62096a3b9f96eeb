// How a cases repository words a parser's result: `accepts`, or `rejects: <snippet of the
// message>`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/lanes/adapter.h"

namespace fuzzer::archive {

// As Markdown.
std::string writeResultCell(const Result& result);
// Why the cell is not true of the result, or not in that wording. Nothing if it is fine.
std::optional<std::string> checkResultCell(std::string_view cell, const Result& result);
// Whether a table's label names this adapter. More text may follow a space.
bool labelsTool(std::string_view label, std::string_view adapter);
// A formatter's failure leaves the parser's own verdict standing.
bool parserAccepts(const Result& result);

}  // namespace fuzzer::archive
