#include "engine/meaning/browser_judge.h"

#include <deque>

#include "engine/base/text.h"
#include "engine/meaning/browser/definitions.h"
#include "engine/meaning/browser/doubts.h"
#include "engine/meaning/browser/reception.h"
#include "engine/meaning/browser/trial.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning {
namespace browser {
namespace {

constexpr int kMaxRepeats = 10'000;

// One pair on its way to a verdict.
class Hearing {
 public:
  Hearing(const Pair& pair, Chromium& chromium)
      : chromium_(chromium),
        property_(pair.property),
        before_(pair.before, chromium),
        after_(pair.after, chromium) {}

  // The trial to run, or null. Call it once the sheets' questions are settled.
  Json prepare(const Referee& referee) {
    if (before_.isTooDeep() || after_.isTooDeep() || isStalling()) return {};
    before_.readAnswers();
    after_.readAnswers();
    doubts_.emplace(sheets(), referee);
    trial_.emplace(sheets(), property_);
    return trial_->isEmpty() ? Json() : trial_->request();
  }

  void takeResult(const Json& result) {
    if (!trial_) return;
    readings_ = Trial::readingsOf(result);
    blindSpot_ = trial_->blindSpot(result);
  }

  // Call it until no question is open.
  void weigh() {
    if (isDecided_) return;
    const size_t unanswered = chromium_.unanswered();
    comparison_ = decide();
    isDecided_ = chromium_.unanswered() == unanswered;
  }

  Json followUp() const { return culprit_ ? trial_->followUp(*culprit_) : Json(); }

  Comparison conclude(const Json& followedUp) {
    if (culprit_) comparison_.evidence = trial_->evidenceFor(*culprit_, followedUp);
    return std::move(comparison_);
  }

 private:
  // Chromium writes out each repeat of a subgrid's names, and millions take it many seconds.
  bool isStalling() const {
    return std::ranges::any_of(sheets(), [](const Sheet* sheet) {
      const css::Tree& tree = sheet->tree;
      for (uint32_t at = 0; at < tree.size(); ++at) {
        if (!tree.is(at, css::TokenKind::kFunction, "repeat")) continue;
        const uint32_t count = tree.skipTrivia(tree.inside(at));
        if (count < tree.size() && tree[count].isNumeric() && tree.number(count) > kMaxRepeats)
          return true;
      }
      return false;
    });
  }

  Sheets sheets() const { return {&before_, &after_}; }
  bool isWanted(std::string_view property) const {
    return property_.empty() || property == property_;
  }

  Comparison decide() {
    culprit_ = nullptr;
    if (!trial_ && isStalling())
      return {Sameness::kUnknown, {cat("A repeat() counts past ", kMaxRepeats, '.')}};
    if (!trial_)
      return {Sameness::kUnknown, {cat("Brackets nest deeper than ", kMaxDepth, " levels.")}};
    std::string doubt = doubts_->reason().empty() ? blindSpot_ : doubts_->reason();
    const auto noteUnsure = [&](std::string_view property) {
      if (doubt.empty())
        doubt = cat("Two values of ", property, " may or may not have one effect.");
    };
    for (const Reading& reading : readings_) {
      if (!doubts_->reason().empty() &&
          doubts_->coverProperty(reading.property, reading.before + reading.after,
                                 trial_->htmlOf(reading)))
        continue;
      const size_t unanswered = chromium_.unanswered();
      const Match match = matchComputed(reading.property, reading.before, reading.after, chromium_);
      if (match == Match::kUnsure) noteUnsure(reading.property);
      if (match != Match::kUnequal || chromium_.unanswered() > unanswered) continue;
      culprit_ = &reading;
      return {Sameness::kDifferent};
    }
    for (Mismatch& mismatch : compareDefinitions(sheets(), chromium_)) {
      const std::string& name = mismatch.evidence.property;
      if (!isWanted(name) || doubts_->coverDescriptor(mismatch.atRule, name)) continue;
      if (mismatch.match == Match::kUnequal)
        return {Sameness::kDifferent, std::move(mismatch.evidence)};
      noteUnsure(name);
    }
    for (const Evidence& evidence : doubts_->invalidItems()) {
      if (isWanted(evidence.property)) return {Sameness::kDifferent, evidence};
    }
    if (!doubt.empty()) return {Sameness::kUnknown, {std::move(doubt)}};
    return {Sameness::kSame, {"Chromium computes the same values from both."}};
  }

  Chromium& chromium_;
  std::string_view property_;
  Sheet before_;
  Sheet after_;
  std::optional<Doubts> doubts_;
  std::optional<Trial> trial_;
  std::vector<Reading> readings_;
  std::string blindSpot_;
  bool isDecided_ = false;
  const Reading* culprit_ = nullptr;
  Comparison comparison_;
};

// The result of each trial, and null for each that is null.
std::vector<Json> resultsOf(std::vector<Json> trials, const Chromium& chromium) {
  Json batch = Json::array();
  std::vector<size_t> places;
  for (size_t i = 0; i < trials.size(); ++i) {
    if (trials[i].is_null()) continue;
    places.push_back(i);
    batch.push_back(std::move(trials[i]));
  }
  Json answers = chromium.runTrials(std::move(batch));
  std::vector<Json> results(trials.size());
  for (size_t i = 0; i < places.size(); ++i) results[places[i]] = std::move(answers.at(i));
  return results;
}

}  // namespace
}  // namespace browser

std::vector<Comparison> BrowserJudge::compare(std::span<const Pair> pairs) const {
  browser::Chromium chromium(ask_);
  std::deque<browser::Hearing> hearings;
  for (const Pair& pair : pairs) hearings.emplace_back(pair, chromium);
  chromium.settle();

  std::vector<Json> trials(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) trials[i] = hearings[i].prepare(referee_);
  std::vector<Json> results = browser::resultsOf(std::move(trials), chromium);
  for (size_t i = 0; i < pairs.size(); ++i) hearings[i].takeResult(results[i]);
  do {
    for (browser::Hearing& hearing : hearings) hearing.weigh();
  } while (chromium.settle());

  std::vector<Json> followUps(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) followUps[i] = hearings[i].followUp();
  results = browser::resultsOf(std::move(followUps), chromium);
  std::vector<Comparison> comparisons(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) comparisons[i] = hearings[i].conclude(results[i]);
  return comparisons;
}

std::vector<Reception> BrowserJudge::receive(std::span<const std::string_view> sources) const {
  browser::Chromium chromium(ask_);
  std::deque<browser::Sheet> sheets;
  for (const std::string_view source : sources) sheets.emplace_back(source, chromium);
  chromium.settle();
  for (browser::Sheet& sheet : sheets) sheet.readAnswers();
  std::vector<Reception> receptions(sources.size());
  do {
    for (size_t i = 0; i < sheets.size(); ++i) receptions[i] = receptionOf(sheets[i], chromium);
  } while (chromium.settle());
  return receptions;
}

std::string BrowserJudge::version() const { return browser::Chromium(ask_).version(); }

}  // namespace fuzzer::meaning
