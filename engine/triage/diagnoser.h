// From a case and its results to who is wrong, and why. Runs in a lane.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/oracle/oracle.h"
#include "engine/triage/discovery.h"

namespace fuzzer {

class Diagnoser {
 public:
  Diagnoser(const Examiner& examiner, Inquiry inquiry, const std::vector<Signature>& known);

  // Of its objections if it has any, else of its results. Only in a hunt may they hold a suspect.
  // The problems of each tool come in turn.
  Diagnosis diagnose(const Observation& observation);
  // Of a user's file, under every oracle that is on. Tools run under each variant of their options.
  Diagnosis check(const Observation& file, const std::vector<ToolOptions>& variants);
  // Past so many, a failure that is not recognized is left out of its diagnosis.
  void limitDiscoveries(size_t count) { maxDiscoveries_ = count; }
  // Whether that has happened since the last time that this was asked.
  bool tookShortCut() { return std::exchange(tookShortCut_, false); }
  Discoveries takeDiscoveries() { return std::move(discoveries_); }

 private:
  struct Explanation {
    std::string cause;
    std::vector<uint32_t> items;                 // Where it is, as far as is known.
    std::optional<std::vector<Failure>> behind;  // What fails without those, if that was tried.
  };

  void remember(const Signature& signature);
  std::string explainAll(std::vector<Failure> failures, std::vector<Problem>& problems);
  std::optional<Explanation> recognize(const Failure& failure);
  Explanation discover(const Failure& failure);
  Explanation discoverInMarkup(const Failure& failure);
  std::string without(const Failure& failure, const std::vector<uint32_t>& items) const;
  std::vector<Failure> failuresOn(const Exam& exam, const std::string& source, bool isValid) const;
  uint32_t locate(const Failure& failure, std::vector<uint32_t>& items) const;
  std::string groupLeniency(const Leniency& leniency);
  void learn(Signature signature);

  const Examiner& examiner_;
  const Referee& referee_ = examiner_.referee();
  Inquiry inquiry_;
  std::unordered_map<std::string, std::vector<Signature>> known_;  // By symptom.
  std::set<std::string> ids_;  // Of the causes behind those signatures.
  Discoveries discoveries_;
  size_t maxDiscoveries_ = SIZE_MAX;
  bool tookShortCut_ = false;
};

}  // namespace fuzzer
