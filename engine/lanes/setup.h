#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "engine/lanes/adapter.h"

namespace fuzzer {

inline constexpr uint64_t kDefaultTimeoutMs = 2000;

// See service.h. The program gets the path of its socket between these two.
struct ServiceSpec {
  std::vector<std::string> command;  // Empty if there is no service.
  std::vector<std::string> arguments;

  auto fields() { return std::tie(command, arguments); }
};

// A trivial call, which every tool that works accepts.
struct Smoke {
  Operation operation = Operation::kParse;
  std::string source = "a { color: red; }\n";
  std::string options;

  auto fields() { return std::tie(operation, source, options); }
};

// What every lane of a pool is started with.
struct LaneSetup {
  std::vector<std::string> command;  // A program that calls runLane, and its arguments.
  std::vector<AdapterSpec> adapters;
  uint64_t timeoutMs = 0;     // Zero: the default, which grows with the input.
  bool needsAllTools = true;  // Refuse to start unless every adapter passes the smoke test.
  bool loadsFormatters = false;
  std::string context;  // For the jobs; lanes only carry it.
  ServiceSpec service;
  Smoke smoke;

  auto fields() {
    return std::tie(command, adapters, timeoutMs, needsAllTools, loadsFormatters, context, service,
                    smoke);
  }

  bool recoversByFork() const { return std::ranges::all_of(adapters, &AdapterSpec::survivesFork); }
};

}  // namespace fuzzer
