// Each command's rows, as text for a person.
#pragma once

#include <string>
#include <string_view>

#include "cli/terminal.h"
#include "engine/commands/command.h"

namespace fuzzer::cli {

struct Row {
  const Json& value;
  size_t index;

  const Json& operator[](const char* key) const { return value.at(key); }
  const std::string& text(const char* key) const {
    return value.at(key).get_ref<const std::string&>();
  }
};

// Prints a row by its `type`, or else by the command that it is from.
void printText(std::string_view command, const Row& row, Terminal& terminal);
std::string progressLine(const Progress& progress);

}  // namespace fuzzer::cli
