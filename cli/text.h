// Each command's rows, as text for a person.
#pragma once

#include <string_view>

#include "cli/row.h"
#include "cli/terminal.h"

namespace fuzzer::cli {

// Prints a row by its `type`, or else by the command that it is from.
void printText(std::string_view command, const Row& row, Terminal& terminal);

}  // namespace fuzzer::cli
