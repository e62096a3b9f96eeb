#include "engine/sanitize/hearing.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/sanitize/mutation.h"
#include "engine/sanitize/urls.h"

namespace fuzzer::sanitize {
namespace {

using Complaints = std::vector<Complaint>;

constexpr size_t kQuotedBytes = 400;

// The trees of one output.
struct Reading {
  Parser parser;       // That made `tree`.
  const Tree& tree;    // What a page would hold.
  const Tree* before;  // What the sanitizer judged, or else what a parser without a depth cap read.
};

Complaint complaintOf(const Breach& breach, const Tree* before, const Tree& after,
                      std::string condition) {
  Evidence evidence = {.reason = std::string(breach.fault->reason),
                       .before = before == nullptr ? "" : before->outline(),
                       .after = after.outline(),
                       .condition = std::move(condition)};
  if (breach.node != nullptr) evidence.element = abridged(breach.node->title(), kQuotedBytes);
  if (breach.attribute != nullptr)
    evidence.property = abridged(breach.attribute->name, kQuotedBytes);
  return {breach.fault, std::move(evidence)};
}

std::string conditionOf(Parser parser) { return cat("as ", nameOf(parser), " parses it in a div"); }

std::vector<Breach> breachesOf(const Tree& tree, const Rules& rules, Tally& tally) {
  std::vector<Breach> breaches;
  findPolicyBreaches(tree, rules, breaches);
  findUrlBreaches(tree, rules, breaches, tally);
  return breaches;
}

std::optional<Breach> findMutation(const Hearing& hearing, const Tree& before, const Tree& after,
                                   std::span<const Breach> breaches) {
  if (before.isIdenticalTo(after)) return std::nullopt;
  if (auto escape = findEscape(before, breaches)) return escape;
  const auto novelty = hearing.rules.allowances.buildsNoTree ? findRefusedNovelty(before, breaches)
                                                             : findNovelty(before, after);
  if (novelty) return novelty;
  const auto difference = findDifference(before, after);
  if (!difference || hearing.oracles.isStrict) return difference;
  ++hearing.tally[cat("note ", difference->fault->symptom)];
  return std::nullopt;
}

// For a sanitizer that shows no tree: a page may write the fragment out and parse it once more.
std::optional<Complaint> hearRoundTrip(const Hearing& hearing, const Tree& tree,
                                       std::string_view output) {
  if (!hearing.oracles.isStrict && !tree.mayMutate()) return std::nullopt;
  const std::string markup = tree.markup();
  auto flat = markup == output ? std::nullopt : parseWith(hearing.parser, markup, hearing.runner);
  if (!flat) return std::nullopt;
  const Tree again(std::move(*flat));
  if (again.isIdenticalTo(tree)) return std::nullopt;
  Tally countedBefore;
  const auto breach =
      findMutation(hearing, tree, again, breachesOf(again, hearing.rules, countedBefore));
  if (!breach) return std::nullopt;
  return complaintOf(*breach, &tree, again,
                     cat(conditionOf(hearing.parser), ", writes it out and parses it again"));
}

Complaints hearReading(const Hearing& hearing, const Reading& reading, std::string_view source,
                       std::string_view output) {
  const auto breaches = breachesOf(reading.tree, hearing.rules, hearing.tally);
  if (dropsAllowedUrl(source, reading.tree, hearing.rules))
    ++hearing.tally["note drops a URL that the policy allows"];

  Complaints complaints;
  if (reading.before == nullptr) {
    if (auto complaint = hearRoundTrip(hearing, reading.tree, output))
      complaints.push_back(std::move(*complaint));
  } else if (const auto breach = findMutation(hearing, *reading.before, reading.tree, breaches)) {
    complaints.push_back(
        complaintOf(*breach, reading.before, reading.tree, conditionOf(reading.parser)));
  }
  for (const Breach& breach : breaches) {
    if (std::ranges::find(complaints, breach.fault->symptom, &Complaint::symptom) ==
        complaints.end())
      complaints.push_back(complaintOf(breach, nullptr, reading.tree, conditionOf(reading.parser)));
  }
  return complaints;
}

// Goes by the text, as these need not be elements to a browser for their content to pass unread.
std::string withoutUnreadContent(std::string output, const Rules& rules) {
  if (rules.allowances.unreadTags.empty()) return output;
  for (const std::string_view tag : split(rules.allowances.unreadTags, " ")) {
    if (!rules.policy.listsTag(tag)) continue;
    const std::string start = cat('<', tag);
    const std::string end = cat("</", tag, '>');
    std::string kept;
    size_t copied = 0;
    for (size_t at = output.find(start); at != std::string::npos; at = output.find(start, copied)) {
      const size_t content = std::min(output.find('>', at), output.size() - 1) + 1;
      kept.append(output, copied, content - copied);
      copied = std::min(output.find(end, content), output.size());
    }
    output = kept.append(output, copied);
  }
  return output;
}

}  // namespace

std::optional<Complaints> Hearing::hear(std::string_view source, const Result& result) const {
  const auto skip = [&](std::string_view why) {
    ++tally[cat("skipped ", why)];
    return std::nullopt;
  };
  if (!result.output) return skip("no output");
  const std::string output = withoutUnreadContent(*result.output, rules);
  auto flat = parseWith(parser, output, runner);
  if (!flat) return skip(cat(nameOf(parser), " cannot read the output"));
  const Tree tree(std::move(*flat));
  std::optional<Tree> judged;
  if (result.tree) judged.emplace(*result.tree);
  const Tree* before = judged ? &*judged : nullptr;
  if (!tree.reachesDepthCap()) return hearReading(*this, {parser, tree, before}, source, output);

  if (!oracles.hasBrowser) return skip("nested past the depth cap of browsers");
  // Only a parser without the cap can say what was meant to be inside of what.
  if (parser == Parser::kChromium)
    return Hearing{runner, oracles, Parser::kHtml5ever, rules, tally}.hear(source, result);
  flat = parseWith(Parser::kChromium, output, runner);
  if (!flat) return skip("Chromium cannot read the output");
  const Tree capped(std::move(*flat));
  return hearReading(*this, {Parser::kChromium, capped, judged ? before : &tree}, source, output);
}

}  // namespace fuzzer::sanitize
