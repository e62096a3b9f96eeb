// From a case and its results to who is wrong, and why. Runs in a lane.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/oracle/oracle.h"
#include "engine/triage/discovery.h"
#include "engine/triage/signature_list.h"

namespace fuzzer {

class Diagnoser {
 public:
  Diagnoser(const Examiner& examiner, Inquiry inquiry, SignatureList known);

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
  struct Remainder {
    std::string text;
    std::vector<Failure> failures;
  };
  struct Explanation {
    std::string cause;
    std::vector<uint32_t> items;      // Where it is, as far as is known.
    std::optional<Remainder> behind;  // Without those, if that was tried.
  };

  const std::vector<Signature>& signaturesOf(const std::string& symptom);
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
  SignatureList known_;
  // Those of the symptoms that were met, in the order in which to try them.
  std::unordered_map<std::string, std::vector<Signature>> bySymptom_;
  Discoveries discoveries_;
  size_t maxDiscoveries_ = SIZE_MAX;
  bool tookShortCut_ = false;
};

}  // namespace fuzzer
