#include "engine/triage/confirmation.h"

#include <array>
#include <utility>

namespace fuzzer {
namespace {

using meaning::Sameness;

constexpr size_t kMaxOriginalBytes = 4096;

// The text with something in each empty block that can hold it.
std::string furnished(std::string source, const Referee& referee) {
  const std::string bare = source;
  const css::Tree tree(bare);
  for (size_t index = tree.items().size(); index-- > 0;) {
    const css::Item& item = tree.items()[index];
    if (!item.hasBlock() || item.next != index + 1) continue;
    for (const std::string_view filler : {"color:red", "a{color:red}", "to{color:red}"}) {
      std::string filled = std::string(source).insert(tree.offset(item.block + 1), filler);
      if (referee.isInvalid(filled)) continue;
      source = std::move(filled);
      break;
    }
  }
  return source;
}

meaning::Comparison askBrowser(std::string_view source, const Objection& objection,
                               const Examiner& examiner) {
  const meaning::Pair pair{source, *objection.result.output};
  return std::move(examiner.browser()->compare({&pair, 1}).front());
}

// Chromium's view of an output that our own parser or referee objects to.
Confirmation ofOutput(Cause& cause, const Failure& failure, const Examiner& examiner) {
  meaning::Comparison seen = askBrowser(cause.source, cause.objection, examiner);
  if (std::string fuller = furnished(cause.source, examiner.referee());
      seen.verdict != Sameness::kDifferent && fuller != cause.source) {
    auto again = examiner.repeat(cause.objection, {cause.objection.exam, fuller});
    seen = again ? askBrowser(fuller, *again, examiner) : meaning::Comparison();
    if (seen.verdict == Sameness::kDifferent) {
      cause.source = std::move(fuller);
      cause.objection = std::move(*again);
    }
  }
  if (seen.verdict == Sameness::kDifferent) {
    cause.inBrowser = std::move(seen.evidence);
    return Confirmation::kBrowser;
  }
  // Reduction may have taken away the use that makes the change matter.
  const bool isHarmless =
      seen.verdict == Sameness::kSame &&
      (cause.objection.charge == Charge::kWritesInvalid ||
       failure.source.size() > kMaxOriginalBytes ||
       askBrowser(failure.source, failure.objection, examiner).verdict == Sameness::kSame);
  return isHarmless ? Confirmation::kDoubted : Confirmation::kSpec;
}

Confirmation ofInput(const Cause& cause, const Examiner& examiner) {
  const std::string_view source = cause.source;
  constexpr std::array kByReception = {Confirmation::kBrowser, Confirmation::kSpec,
                                       Confirmation::kDoubted};
  return kByReception.at(static_cast<size_t>(examiner.browser()->receive({&source, 1}).front()));
}

}  // namespace

bool proveHang(Cause& cause, const Failure& failure, const Examiner& examiner, Inquiry inquiry) {
  const auto timesOut = [&] {
    Result result = examiner.call({cause.objection.exam, cause.source}, Patience::kFull);
    if (result.status != Status::kTimedOut) return false;
    cause.message = result.message;
    cause.objection.result = std::move(result);
    return true;
  };
  if (inquiry != Inquiry::kCampaign && timesOut()) return true;
  const bool wasReduced = std::exchange(cause.source, failure.source) != failure.source;
  if (failure.objection.result.status == Status::kTimedOut) return true;
  cause.message = "Slow, but it ends within the timeout";
  return wasReduced && timesOut();
}

void confirm(Cause& cause, const Failure& failure, const Examiner& examiner) {
  const bool isValid = cause.verdict.validity == Validity::kValid;
  const bool isTreeChange = cause.objection.charge == Charge::kChangesTree;
  Confirmation& label = cause.confirmation =
      isValid || isTreeChange ? Confirmation::kSpec : Confirmation::kNone;
  if (examiner.browser() == nullptr) return;
  switch (cause.objection.charge) {
    case Charge::kFails:
      if (cause.kind == Kind::kRejectsValid) label = ofInput(cause, examiner);
      break;
    case Charge::kMisparses:
      label = ofInput(cause, examiner);
      break;
    case Charge::kChangesTree:
    case Charge::kWritesInvalid:
      label = ofOutput(cause, failure, examiner);
      break;
    case Charge::kChangesMeaning:
      label = Confirmation::kBrowser;
      cause.inBrowser = cause.objection.evidence;
      break;
    default:
      break;  // The tool contradicts itself.
  }
}

}  // namespace fuzzer
