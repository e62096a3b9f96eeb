// The matcher's constraints: what a definition excludes, forbids or checks.
#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/referee/matcher.h"

namespace fuzzer::referee {

void Matcher::keepAllowedEnds(const Node& node, Position at, size_t set) {
  const Definition& definition = grammar_.definition(node);
  const Citation cited = citation_;
  // No longer match mends a flaw, so a list of n items takes log n scans, and mostly one.
  const auto flawAt = [&](size_t index) { return findFlaw(node, {at, ends_[index]}); };
  if (const auto flaw = flawAt(ends_.size() - 1)) {
    complain(*flaw);
    const auto shorter = std::views::iota(set, ends_.size() - 1);
    const auto firstFlawed =
        std::ranges::partition_point(shorter, [&](size_t index) { return !flawAt(index); });
    ends_.resize(set + static_cast<size_t>(firstFlawed - shorter.begin()));
  }
  if (definition.excludes != kNoNode) {
    size_t kept = set;
    for (size_t index = set; index < ends_.size(); ++index) {
      const Range range{at, ends_[index]};
      spend(1);
      if (range.empty() || !matchesAll(definition.excludes, range)) {
        ends_[kept++] = range.end;
      } else {
        complain({range, "is not allowed here", &definition});
      }
    }
    ends_.resize(kept);
  }
  citation_ = cited;
}

std::optional<Complaint> Matcher::findFlaw(const Node& node, Range range) {
  const Definition& definition = grammar_.definition(node);
  const Check* check = rulebook_.traits(node).check;
  if (range.empty() || (check == nullptr && definition.forbids == kNoNode)) return std::nullopt;
  spend(range.end - range.begin);
  if (check != nullptr && !check->passes(terms_, range)) {
    return Complaint{range, check->complaint, &definition};
  }
  return definition.forbids != kNoNode ? findForbidden(definition, range) : std::nullopt;
}

std::optional<Complaint> Matcher::findForbidden(const Definition& definition, Range range) {
  const size_t set = ends_.size();
  const Range outer = std::exchange(context_.range, range);
  std::optional<Complaint> complaint;
  for (Position at = range.begin; at < range.end && !complaint; at = terms_.step(at)) {
    match(definition.forbids, at);
    if (ends_.size() > set) complaint = {{at, ends_.back()}, "is not allowed here", &definition};
  }
  ends_.resize(set);
  context_.range = outer;
  return complaint;
}

}  // namespace fuzzer::referee
