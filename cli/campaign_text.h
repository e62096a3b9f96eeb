// The rows and progress of campaigns, as text for a person.
#pragma once

#include "cli/row.h"
#include "cli/terminal.h"
#include "engine/commands/command.h"

namespace fuzzer::cli {

void printFinding(const Row& row, Terminal& terminal);
void printSummary(const Row& row, Terminal& terminal);
void printCause(const Row& row, Terminal& terminal);
void printReportFiles(const Row& row, Terminal& terminal);
void printHuntSummary(const Row& row, Terminal& terminal);
void printMerge(const Row& row, Terminal& terminal);

std::string progressLine(const Progress& progress);

}  // namespace fuzzer::cli
