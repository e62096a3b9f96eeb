// The commands, as the CLI and the addon both call them: options in, JSON rows out.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/commands/options.h"

namespace fuzzer {

class WarmPools;

// The program that the engine is running in.
struct Host {
  fs::path packageRoot;
  // A program and its first arguments, which take Node's options and a file as `node` does.
  std::vector<std::string> nodeCommand;
  std::vector<std::string> cliCommand;  // Likewise for the command line.
  WarmPools* warmPools = nullptr;       // If there are none, lanes end with their command.
  bool canFork = true;                  // Whether that Node keeps working in a fork.
};

struct Progress {
  std::string_view unit;  // Such as "cases".
  uint64_t done = 0;
  uint64_t total = 0;
  std::optional<uint64_t> findings;
  double elapsedMs = 0;
  // A hunt's. Its `findings` are causes.
  std::optional<uint64_t> cases;
  std::map<std::string, uint64_t> causesByTool;
};

// Where a command's results go. Called on the command's own thread.
class Output {
 public:
  virtual ~Output() = default;
  // One line of `--json`.
  virtual void row(const Json& row) = 0;
  // A remark for a person, which is no part of the result.
  virtual void note(std::string_view text) = 0;
  virtual void progress(const Progress& progress) = 0;
};

struct Invocation {
  const Host& host;
  const Options& options;
  Output& output;
  const std::atomic<bool>& stop;
  // Texts that `replay` and `reduce` take in place of files.
  const std::vector<std::string>* sources = nullptr;
};

enum class Outcome : uint8_t { kDone, kFailed };

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  OptionSpecs options;
  // Throws an Error if it cannot run, and Interrupted once `stop` is set.
  Outcome (*run)(const Invocation& call);
};

std::span<const Command> allCommands();
const Command& commandNamed(std::string_view name);

}  // namespace fuzzer
