#pragma once

#include <string_view>
#include <vector>

#include "engine/lanes/adapter.h"

namespace fuzzer {

// How long a call may take before it is stopped.
enum class Patience : uint8_t {
  kGlance,  // One short deadline, then kSuspect. For candidates that are expected to hang.
  kShort,   // A short deadline, missed twice, then kSuspect.
  kFull,    // The user's timeout, then kTimedOut.
};

struct Call {
  size_t adapter = 0;
  std::string_view source;
  Patience patience = Patience::kFull;
  Operation operation = Operation::kParse;
  bool keepsOutput = true;   // If not, the result has no output, and the journal stays small.
  std::string_view options;  // A JSON object, or empty.
};

// How code inside a lane reaches the adapters. A call always returns, whatever the tool does.
//
// To make that so, another process may run the caller's job again from its start, and answer the
// calls that were already made from the journal. So a job's calls must depend on nothing but the
// job and their results, and a job must let every exception pass.
class Runner {
 public:
  virtual ~Runner() = default;
  virtual const std::vector<AdapterSpec>& adapters() const = 0;
  virtual bool offers(size_t adapter, Operation operation) const = 0;
  virtual Result run(const Call& call) = 0;
  // Asks the pool's service. Neither text has a line ending in it.
  virtual std::string ask(std::string_view request) = 0;
};

}  // namespace fuzzer
