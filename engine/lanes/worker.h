// The process of a lane that runs jobs, and the tools with them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "engine/lanes/adapter.h"
#include "engine/lanes/runner.h"
#include "engine/lanes/setup.h"

namespace fuzzer {

// The program that a lane runs in.
class LaneHost {
 public:
  virtual ~LaneHost() = default;
  // Throws an Error if the tool is missing or broken.
  virtual std::unique_ptr<Adapter> load(const AdapterSpec& spec) = 0;
  // Runs in each forked child before it calls any tool.
  virtual void afterFork() = 0;
  // Such as "v24.16.0".
  virtual std::string runtimeVersion() const = 0;
};

// What a lane runs on, in the adapters' order.
struct LaneDescription {
  std::string runtimeVersion;
  std::vector<Release> releases;

  auto fields() { return std::tie(runtimeVersion, releases); }
};

// Turns a job's bytes into its reply's. Runner's rules bind it; an Error fails the whole command.
using JobHandler = std::function<std::string(std::string_view job, Runner& runner)>;
using MakeJobHandler = JobHandler (*)(const LaneSetup& setup, const LaneDescription& description);

// The main function of a process that LanePool has started.
[[noreturn]] void runLane(LaneHost& host, MakeJobHandler makeJobHandler);

}  // namespace fuzzer
