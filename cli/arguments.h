#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/commands/command.h"

namespace fuzzer::cli {

struct Request {
  const Command* command =
      nullptr;  // Null if `reply`, the help or the version, is all that is asked.
  std::string reply;
  std::map<std::string, std::string, std::less<>> options;
  bool json = false;
};

// Throws an Error on anything unknown, repeated, missing or out of place.
Request parseArguments(std::vector<std::string> arguments);

}  // namespace fuzzer::cli
