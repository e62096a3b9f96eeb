#include "engine/sanitize/judge.h"

#include <algorithm>
#include <array>

#include "engine/sanitize/hearing.h"

namespace fuzzer::sanitize {
namespace {

// A parser's quirk would cancel out between a sanitizer and a re-parse that both use it.
Parser independentParser(std::string_view kind) {
  return kind == "ammonia" ? Parser::kParse5 : Parser::kHtml5ever;
}

}  // namespace

std::vector<Objection> Judge::judge(const Exam& exam, std::string_view source, const Result& result,
                                    Tally& tally) const {
  static const std::array kJudgedKeys = {
      judgedKey(Charge::kMutates), judgedKey(Charge::kBreaksPolicy), judgedKey(Charge::kKeepsUrl)};
  const std::string& kind = runner_.adapters().at(exam.adapter).kind;
  const PolicyView policy(exam.options);
  const Hearing hearing = {
      runner_, oracles_, independentParser(kind), {policy, allowancesOf(kind)}, tally};
  auto complaints = hearing.hear(source, result);
  if (!complaints) return {};
  for (const std::string& key : kJudgedKeys) ++tally[key];
  std::vector<Objection> objections;
  for (auto& [fault, evidence] : *complaints) {
    objections.push_back(
        {exam, fault->charge, result, std::string(fault->symptom), std::move(evidence)});
  }
  return objections;
}

Label Judge::label(const Objection& objection, std::string_view source) const {
  const std::string& kind = runner_.adapters().at(objection.exam.adapter).kind;
  const PolicyView policy(objection.exam.options);
  Tally unused;
  // Another parser may read other nodes, and agrees if it finds any fault under the same charge.
  const auto ask = [&](Parser parser, Label::Verdict agreement) -> std::optional<Label> {
    const Hearing hearing = {runner_, oracles_, parser, {policy, allowancesOf(kind)}, unused};
    const auto complaints = hearing.hear(source, objection.result);
    if (!complaints) return std::nullopt;
    auto found = std::ranges::find(*complaints, objection.symptom, &Complaint::symptom);
    if (found == complaints->end()) {
      found = std::ranges::find(*complaints, objection.charge,
                                [](const Complaint& each) { return each.fault->charge; });
    }
    if (found == complaints->end()) return Label{Label::Verdict::kStaleRule};
    if (parser != Parser::kChromium) return Label{agreement};
    return Label{agreement, found->evidence};
  };
  if (oracles_.hasBrowser) {
    if (auto label = ask(Parser::kChromium, Label::Verdict::kBrowser)) return std::move(*label);
  }
  const Parser other =
      independentParser(kind) == Parser::kParse5 ? Parser::kHtml5ever : Parser::kParse5;
  return ask(other, Label::Verdict::kBothParsers).value_or(Label{});
}

}  // namespace fuzzer::sanitize
