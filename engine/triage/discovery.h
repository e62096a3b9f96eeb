// From one tool's failure on one text to its cause. Runs in a lane.
#pragma once

#include <string>

#include "engine/oracle/examiner.h"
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
  // As kMinimizing, but suspects may be diagnosed, and leniency is passed over.
  kHunt,
};

struct Failure {
  Objection objection;
  std::string source;
  bool isValid = false;  // For wrong output, not invalid is enough.

  // What its cause's signatures are filed under.
  std::string symptom() const;
};

// One adapter accepts a text that is not known to be valid, and another refuses it.
struct Leniency {
  const std::string& source;
  const Results& results;
  size_t lenient;
  size_t strict;

  // Its cause's identity, too.
  std::string symptom() const;
};

struct Discovery {
  Cause cause;           // Without its id, verdict and results.
  std::string identity;  // The same for the same bug in one tool, in whichever case it is met.
  Clues clues;
  bool isKnownBySymptom = false;  // The symptom alone says that a case has this cause.
};

// Whether the process died, and where, which names its bug better than any pattern.
bool namesItsSite(const Result& result);

// The tool refuses, crashes or hangs. A hang's example has only missed a short deadline.
Discovery discoverFailure(const Failure& failure, const Examiner& examiner, Inquiry inquiry);
// The tool misparses, or writes what it should not.
Discovery discoverWrongOutput(const Failure& failure, const Examiner& examiner);
// Whatever a sanitizer does wrong. The cause comes with its verdict and its confirmation.
Discovery discoverSanitizerFlaw(const Failure& failure, const Examiner& examiner);
// The cause comes with its verdict and its confirmation, too.
Cause discoverLeniency(const Leniency& leniency, const Examiner& examiner);

}  // namespace fuzzer
