#include "engine/oracle/exam.h"

#include "engine/base/text.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {

std::string judgedKey(Charge charge) { return cat("judged ", nameOf(charge)); }

Kind Objection::kind() const {
  if (charge == Charge::kMutates) return Kind::kMutation;
  if (charge == Charge::kBreaksPolicy) return Kind::kPolicy;
  if (charge == Charge::kKeepsUrl) return Kind::kUrl;
  if (charge == Charge::kIsUnstable) return Kind::kNotIdempotent;
  if (charge != Charge::kFails) return Kind::kWrongOutput;
  if (hangs(result)) return Kind::kHang;
  return result.status == Status::kCrashed ? Kind::kCrash : Kind::kRejectsValid;
}

std::string Objection::message() const {
  return std::string(firstLine(charge == Charge::kFails ? result.message : evidence.reason));
}

Objection failureOf(Exam exam, Result result) {
  std::string symptom =
      hangs(result) ? "hang" : cat(nameOf(result.status), ' ', stableMessage(result.message));
  return {std::move(exam), Charge::kFails, std::move(result), std::move(symptom)};
}

}  // namespace fuzzer
