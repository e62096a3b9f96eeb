#include "engine/referee/inspector.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/text.h"
#include "engine/referee/registration.h"

namespace fuzzer::referee {
namespace {

using css::Item;
using css::ItemKind;
using css::kNone;
using enum css::TokenKind;

constexpr auto kConditionalRules =
    std::to_array<std::string_view>({"when", "else", "media", "supports", "container"});

// `-moz-appearance`, but not `--a-b` or `-x`.
bool hasVendorPrefix(std::string_view name) {
  if (name.size() < 4 || name[0] != '-' || !isLetter(name[1])) return false;
  return name.find('-', 2) < name.size() - 1;
}

// The tokens of an item that belong to no other.
Range ownTokens(const Item& item) {
  return {item.tokens.begin, item.hasBlock() ? item.block + 1 : item.tokens.end};
}

Fault faultOf(uint32_t item, const Complaint& complaint) {
  return {FaultKind::kComplaint, item, complaint.range.begin, {.complaint = complaint}};
}

}  // namespace

Inspector::Inspector(const Rulebook& rulebook, const css::Tree& tree)
    : rulebook_(rulebook),
      tree_(tree),
      stylesheet_(rulebook.grammar().definition(
          rulebook.grammar().nodes()[rulebook.landmarks().stylesheet])),
      terms_(tree),
      matcher_(rulebook, terms_),
      topLevel_{.holds = stylesheet_.holds},
      blocks_(tree.items().size()) {}

std::optional<Fault> Inspector::nextFault() {
  while (next_ < tree_.items().size()) {
    const uint32_t index = next_++;
    if (auto fault = inspect(index)) {
      next_ = tree_.items()[index].next;
      return fault;
    }
  }
  if (std::exchange(isEndInspected_, true) || tree_.size() == 0) return std::nullopt;
  const uint32_t last = tree_.size() - 1;
  if (tree_[last].kind != kComment || !tree_[last].isUnclosed) return std::nullopt;
  return Fault{FaultKind::kParseError, kNone, last};
}

const Definition* Inspector::mostNotable() const {
  // The tree skips these between rules, so the matcher does not see them.
  const bool hasHtmlComment = std::ranges::any_of(tree_.tokens(), [](const css::Token& token) {
    return token.kind == kCdo || token.kind == kCdc;
  });
  return hasHtmlComment ? rulebook_.grammar().find("CDO-token") : matcher_.mostNotable();
}

std::optional<Fault> Inspector::inspect(uint32_t index) {
  const Item& item = tree_.items()[index];
  Block& around = item.parent == kNone ? topLevel_ : blocks_[item.parent];
  const uint32_t previous = std::exchange(around.lastChild, index);
  if (const auto at = findParseError(ownTokens(item))) {
    return Fault{FaultKind::kParseError, index, *at};
  }
  if (item.kind == ItemKind::kInvalid) return Fault{FaultKind::kNoItem, index, item.tokens.begin};

  const Range range = terms_.of(item.tokens);
  matcher_.startTrace(range.begin);
  const Outcome outcome =
      item.parent == kNone ? matchAtTopLevel(range) : matcher_.attempt(around.holds, range);
  if (outcome != Outcome::kMatch) return diagnose(index, outcome);
  if (tree_.is(range.begin, kAtKeyword, "else") && !continuesChain(previous)) {
    return faultOf(index, {{range.begin, terms_[range.begin].next},
                           "must follow a conditional rule",
                           rulebook_.grammar().find("@else")});
  }
  const Definition* holder = matcher_.trace().holder;
  blocks_[index].holds = holder != nullptr ? holder->holds : around.holds;
  return holder != nullptr ? inspectDescriptors(index, *holder) : std::nullopt;
}

// <stylesheet> is a sequence of repeats, and a rule may not go back to an earlier one.
Outcome Inspector::matchAtTopLevel(Range range) {
  const grammar::Arena& nodes = rulebook_.grammar().nodes();
  const auto stages = nodes.edges(nodes[stylesheet_.syntax]);
  for (size_t stage = stage_; stage < stages.size(); ++stage) {
    const Outcome outcome = matcher_.attempt(nodes.child(nodes[stages[stage].child]), range);
    if (outcome == Outcome::kMatch) stage_ = stage;
    if (outcome != Outcome::kMismatch) return outcome;
  }
  return Outcome::kMismatch;
}

bool Inspector::continuesChain(uint32_t previous) const {
  return previous != kNone && std::ranges::any_of(kConditionalRules, [&](std::string_view name) {
           return tree_.is(tree_.items()[previous].tokens.begin, kAtKeyword, name);
         });
}

// Whether the item is wrong only in ways that a forgiving selector list recovers from.
bool Inspector::isForgiven(const Item& item) {
  if (!item.hasBlock()) return false;
  if (!forgivingMatcher_) forgivingMatcher_.emplace(rulebook_, terms_, true);
  const Block& around = item.parent == kNone ? topLevel_ : blocks_[item.parent];
  return forgivingMatcher_->attempt(around.holds, terms_.of(item.tokens)) == Outcome::kMatch;
}

Fault Inspector::diagnose(uint32_t index, Outcome outcome) {
  const Item& item = tree_.items()[index];
  const Trace& trace = matcher_.trace();
  Fault fault{FaultKind::kMismatch, index, trace.furthest, trace};
  if (outcome != Outcome::kMismatch) {
    fault.kind = outcome == Outcome::kTooDeep ? FaultKind::kTooDeep : FaultKind::kTooCostly;
    fault.at = item.tokens.begin;
  } else if (const auto extension = findVendorExtension(item)) {
    fault.kind = FaultKind::kVendor;
    fault.at = *extension;
  } else if (isForgiven(item)) {
    fault.kind = FaultKind::kForgiven;
  } else if (trace.complaint.range.end > trace.furthest) {
    fault.kind = FaultKind::kComplaint;
    fault.at = trace.complaint.range.begin;
  } else if (item.kind == ItemKind::kDeclaration && trace.declared == nullptr &&
             !tree_.isDashed(item.tokens.begin)) {
    // Its name may have passed for the start of a selector, but it is the name that is wrong.
    fault.at = item.tokens.begin;
  } else if (item.kind == ItemKind::kQualifiedRule && terms_[fault.at].kind != kOpenCurly) {
    while (fault.at > item.tokens.begin && terms_[fault.at - 1].kind == kColon) --fault.at;
  }
  // The block will be passed over, but no extension makes a parse error in it right.
  if (const auto at = fault.isUnknown() ? findParseError(item.tokens) : std::nullopt) {
    return Fault{FaultKind::kParseError, index, *at};
  }
  return fault;
}

std::optional<Fault> Inspector::inspectDescriptors(uint32_t index, const Definition& rule) {
  if (rule.needs == kNoNode) return std::nullopt;
  const grammar::Grammar& grammar = rulebook_.grammar();
  for (const grammar::Edge& edge : grammar.nodes().edges(grammar.nodes()[rule.needs])) {
    const Node& needed = grammar.nodes()[edge.child];
    if (needed.kind != grammar::NodeKind::kDeclaration) continue;
    const Definition& descriptor = grammar.definition(needed);
    if (lastValueOf(index, descriptor.declaredName())) continue;
    return Fault{
        FaultKind::kLacks, index, tree_.items()[index].tokens.begin, {.declared = &descriptor}};
  }
  if (rule.name != "@property") return std::nullopt;
  // If it is no string, the descriptor itself is found at fault.
  const Position syntax = lastValueOf(index, "syntax")->begin;
  if (terms_[syntax].kind != kString) return std::nullopt;
  const auto initialValue = lastValueOf(index, "initial-value");
  const auto complaint = checkRegistration(rulebook_, terms_, matcher_, syntax, initialValue);
  if (!complaint) return std::nullopt;
  return matcher_.trace().overBudget ? diagnose(index, *matcher_.trace().overBudget)
                                     : faultOf(index, *complaint);
}

std::optional<Range> Inspector::lastValueOf(uint32_t rule, std::string_view descriptor) const {
  const auto& items = tree_.items();
  std::optional<Range> value;
  for (uint32_t child = rule + 1; child < items[rule].next; child = items[child].next) {
    if (items[child].kind == ItemKind::kDeclaration &&
        tree_.is(items[child].tokens.begin, kIdent, descriptor)) {
      value = terms_.of(items[child].head);
    }
  }
  return value;
}

std::optional<Position> Inspector::findParseError(Range tokens) const {
  for (uint32_t at = tokens.begin; at < tokens.end; ++at) {
    const css::Token& token = tree_[at];
    if (token.isUnclosed || token.kind == kBadString || token.kind == kBadUrl ||
        tree_.partner(at) == tree_.size() || (token.isCloser() && tree_.partner(at) == kNone) ||
        terms_[at].isDelim('\\')) {
      return at;
    }
  }
  return std::nullopt;
}

std::optional<Position> Inspector::findVendorExtension(const Item& item) const {
  const Definition* declared = matcher_.trace().declared;
  const bool isStandard = declared != nullptr && declared->entry->isStandard;
  const Position first = isStandard ? terms_.from(item.head.begin) : item.tokens.begin;
  for (Position at = first; at < item.head.end; at = terms_.step(at)) {
    const Term& term = terms_[at];
    const bool isName = term.kind == kIdent || term.kind == kFunction || term.kind == kAtKeyword;
    const bool isClass = at > 0 && terms_[at - 1].isDelim('.');
    if (isName && !isClass && hasVendorPrefix(term.name)) return at;
  }
  return std::nullopt;
}

}  // namespace fuzzer::referee
