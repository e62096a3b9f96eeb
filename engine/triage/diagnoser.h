// From a case and its results to who is wrong, and why. Runs in a lane.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/lanes/runner.h"
#include "engine/triage/cause.h"

namespace fuzzer {

enum class Inquiry : uint8_t {
  // Known causes are not reduced again. A hang's example is the case itself.
  kCampaign,
  // As above, but a hang's example is reduced, at the cost of a full timeout.
  kMinimizing,
  // For a user's own file: its valid parts are tried alone, each problem is located and reduced,
  // and leniency is no problem.
  kCheck,
};

class Diagnoser {
 public:
  Diagnoser(const Referee& referee, Runner& runner, Inquiry inquiry,
            const std::vector<Signature>& known);

  // `results` must hold no suspect. The problems of each tool come in turn.
  Diagnosis diagnose(const std::string& source, const Results& results);
  Discoveries takeDiscoveries() { return std::move(discoveries_); }

 private:
  struct Failure;

  void explainAll(Failure failure, std::vector<Problem>& problems);
  std::optional<Failure> without(const Failure& failure, const std::vector<uint32_t>& items);
  std::optional<Failure> failureOn(size_t adapter, std::string source, bool isValid);
  Signature discover(const Failure& failure);
  std::string groupLeniency(const std::string& source, const Results& results, size_t lenient,
                            size_t strict);
  uint32_t locate(const Failure& failure, std::vector<uint32_t>& items);
  void learn(Cause cause, std::string_view identity, Signature& signature, bool isReusable);

  const Referee& referee_;
  Runner& runner_;
  Inquiry inquiry_;
  std::unordered_map<std::string, std::vector<Signature>> known_;  // By symptom.
  Discoveries discoveries_;
};

}  // namespace fuzzer
