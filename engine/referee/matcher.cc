#include "engine/referee/matcher.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace fuzzer::referee {
namespace {

using css::TokenKind;
using grammar::Edge;
using grammar::Separator;
using enum grammar::NodeKind;

// A step is about one node tried at one position.
constexpr size_t kBaseSteps = 20'000;
constexpr size_t kStepsPerToken = 1'000;

bool isKeyword(const Term& term, std::string_view keyword) {
  if (!keyword.starts_with('@')) {
    return term.kind == TokenKind::kIdent && equalsIgnoringCase(term.name, keyword);
  }
  return term.kind == TokenKind::kAtKeyword && equalsIgnoringCase(term.name, keyword.substr(1));
}

bool isMark(const Term& term, std::string_view mark) {
  return (term.kind == TokenKind::kDelim || term.kind >= TokenKind::kColon) && term.name == mark;
}

}  // namespace

Matcher::Matcher(const Rulebook& rulebook, const Terms& terms, bool isForgiving)
    : rulebook_(rulebook),
      grammar_(rulebook.grammar()),
      nodes_(grammar_.nodes()),
      terms_(terms),
      isForgiving_(isForgiving),
      firstMemos_(terms.tree().size() + 1) {
  ends_.reserve(64);
  memos_.reserve(24);
}

Outcome Matcher::attempt(NodeId id, Range range) {
  context_ = {};
  ends_.clear();
  states_.clear();
  start_ = range.begin;
  stepsLeft_ = kBaseSteps + kStepsPerToken * (range.end - range.begin);
  try {
    return matchesAll(id, range) ? Outcome::kMatch : Outcome::kMismatch;
  } catch (const OverBudget& over) {
    trace_.overBudget = over.outcome;
    return over.outcome;
  }
}

void Matcher::spend(size_t steps) {
  if (steps > stepsLeft_) throw OverBudget{Outcome::kTooCostly};
  stepsLeft_ -= steps;
}

void Matcher::descend() {
  if (++context_.depth > kMaxNesting) throw OverBudget{Outcome::kTooDeep};
}

void Matcher::accept(Position end) {
  ends_.push_back(end);
  trace_.furthest = std::max(trace_.furthest, end);
}

void Matcher::complain(const Complaint& complaint) {
  if (complaint.range.end > trace_.complaint.range.end) trace_.complaint = complaint;
}

void Matcher::cite(const Definition& definition, uint32_t notability) {
  if (notability > citation_.notability) citation_ = {&definition, notability};
}

std::optional<uint32_t> Matcher::recall(NodeId id, Position at) const {
  for (uint32_t link = firstMemos_[at]; link != 0; link = memos_[link - 1].next) {
    const Memo& memo = memos_[link - 1];
    if (memo.id == id && memo.binder == context_.binder) return memo.result;
  }
  return std::nullopt;
}

void Matcher::remember(NodeId id, Position at, uint32_t result) {
  memos_.push_back({id, context_.binder, result, firstMemos_[at]});
  firstMemos_[at] = static_cast<uint32_t>(memos_.size());
}

void Matcher::merge(size_t lower, size_t upper) {
  if (lower == upper || upper == ends_.size() || ends_[upper - 1] < ends_[upper]) return;
  // Only the ends from the upper set's least on are out of place, and they are mostly few.
  const auto middle = ends_.begin() + static_cast<ptrdiff_t>(upper);
  const auto first =
      std::lower_bound(ends_.begin() + static_cast<ptrdiff_t>(lower), middle, *middle);
  spend(ends_.end() - first);
  std::sort(first, ends_.end());
  ends_.erase(std::unique(first, ends_.end()), ends_.end());
}

void Matcher::dropEmptyMatch(size_t set, Position at) {
  if (set < ends_.size() && ends_[set] == at) ends_.erase(ends_.begin() + set);
}

bool Matcher::matchesAll(NodeId id, Range range) {
  const Range outer = std::exchange(context_.range, range);
  const bool matches = matchesToEnd(id, range.begin);
  context_.range = outer;
  return matches;
}

// With only one end wanted, a choice can stop at the first alternative that reaches it.
bool Matcher::matchesToEnd(NodeId id, Position at) {
  if (!mayMatch(id, at)) return false;
  const Node& node = nodes_[id];
  if (node.kind == kReference && rulebook_.traits(node).isPlain) {
    return matchesToEnd(grammar_.definition(node).single, at);
  }
  if (node.kind == kOneOf && rulebook_.opening(id).table == 0) {
    return std::ranges::any_of(nodes_.edges(node), [&](const Edge& edge) {
      return mayMatch(edge.child, at) && matchesToEnd(edge.child, at);
    });
  }
  const size_t set = ends_.size();
  const Citation cited = citation_;
  matchNode(id, at);
  const bool matches = ends_.size() > set && ends_.back() == context_.range.end;
  ends_.resize(set);
  if (!matches) citation_ = cited;
  return matches;
}

bool Matcher::matchesOneTerm(NodeId id, Position at) {
  return rulebook_.opening(id).admits(terms_[at]) && matchesAll(id, {at, terms_[at].next});
}

void Matcher::matchNode(NodeId id, Position at) {
  spend(1);
  const Node& node = nodes_[id];
  const Term& term = terms_[at];
  switch (node.kind) {
    case kKeyword:
      if (isKeyword(term, node.text)) accept(term.next);
      break;
    case kLiteral:
    case kPunctuation:
      // The last semicolon may be left out; nothing else gets here at the end.
      if (at == context_.range.end) {
        ends_.push_back(at);
      } else if (isMark(term, node.text)) {
        accept(term.next);
      }
      break;
    case kSoftComma:
      matchComma(at);
      break;
    case kRequiredSpace:
      if (term.followsSpace) ends_.push_back(at);
      break;
    case kNumeric:
      if (matchesNumeric(node, at)) accept(term.next);
      break;
    case kReference:
      if (rulebook_.traits(node).isPlain) {
        matchNode(grammar_.definition(node).single, at);
      } else {
        matchDefinition(node, grammar_.definition(node).single, at);
      }
      break;
    case kDeclaration:
      matchDeclaration(node, at);
      break;
    case kContents:
      if (!std::exchange(trace_.hasReachedBlock, true)) trace_.holder = context_.holder;
      ends_.push_back(context_.range.end);
      break;
    case kOwnValue:
      if (const Node* declaration = context_.declaration) {
        matchDefinition(*declaration, grammar_.definition(*declaration).syntax, at);
      }
      break;
    case kOperand:  // Only samples have these.
      break;
    case kCall:
    case kBlock:
      if (matchesBrackets(id, at)) accept(term.next);
      break;
    case kSequence:
    case kGlued:
      matchSequence(node, at);
      break;
    case kAllOf:
    case kAnyOf:
      matchUnordered(node, at);
      break;
    case kOneOf:
      matchChoice(id, at);
      break;
    case kRepeat:
      matchRepeat(node, at);
      break;
    case kNonEmpty: {
      const size_t set = ends_.size();
      match(nodes_.child(node), at);
      dropEmptyMatch(set, at);
      break;
    }
  }
}

// A comma must be left out where it would come first, last or next to another.
void Matcher::matchComma(Position at) {
  const Range range = context_.range;
  const Term& term = terms_[at];
  const bool separatesNothing = at == range.begin || at == range.end || term.followsComma;
  if (separatesNothing || term.kind == TokenKind::kComma) ends_.push_back(at);
  if (!separatesNothing && term.kind == TokenKind::kComma && term.next < range.end) {
    accept(term.next);
  }
}

bool Matcher::matchesName(NodeId id, std::string_view name) const {
  const Node& node = nodes_[id];
  if (node.kind == kKeyword) return equalsIgnoringCase(name, node.text);
  if (node.kind != kReference) {
    return std::ranges::any_of(nodes_.edges(node),
                               [&](const Edge& edge) { return matchesName(edge.child, name); });
  }
  const Primitive primitive = rulebook_.traits(node).primitive;
  if (primitive == Primitive::kNone) return matchesName(grammar_.definition(node).single, name);
  return primitive != Primitive::kDashedIdent || name.starts_with("--");
}

bool Matcher::matchesBrackets(NodeId id, Position at) {
  const Node& node = nodes_[id];
  const Term& term = terms_[at];
  const bool opens = node.kind == kBlock ? isMark(term, node.text.substr(0, 1))
                                         : term.kind == TokenKind::kFunction &&
                                               matchesName(nodes_.child(node), term.name);
  if (!opens) return false;
  if (const auto known = recall(id, at)) return *known != 0;
  const Range inside = terms_.inside(at);
  trace_.furthest = std::max(trace_.furthest, inside.begin);
  descend();
  const bool matches = matchesAll(nodes_.edges(node).back().child, inside);
  --context_.depth;
  remember(id, at, matches ? 1 : 0);
  return matches;
}

void Matcher::matchChoice(NodeId id, Position at) {
  const size_t set = ends_.size();
  const auto tryAlternative = [&](NodeId alternative) {
    if (!mayMatch(alternative, at)) return;
    const size_t before = ends_.size();
    const Citation cited = citation_;
    matchNode(alternative, at);
    merge(set, before);
    // A catch-all such as <general-enclosed> is cited only for what nothing else matches.
    if (ends_.size() == before) citation_ = cited;
  };
  const Opening& opening = rulebook_.opening(id);
  if (opening.table == 0) {
    for (const Edge& edge : nodes_.edges(nodes_[id])) tryAlternative(edge.child);
    return;
  }
  for (const Cue cue : {terms_[at].nameCue, cueOf(terms_[at].kind)}) {
    for (const NodeId alternative : rulebook_.alternatives(opening, cue)) {
      tryAlternative(alternative);
    }
  }
}

// Matches a part that must touch whatever has been matched since `start`.
void Matcher::matchGlued(NodeId id, Position start, Position at) {
  if (at == start || !terms_[at].followsSpace) {
    match(id, at);
  } else if (rulebook_.opening(id).canBeEmpty) {
    ends_.push_back(at);
  }
}

void Matcher::matchSequence(const Node& node, Position at) {
  const size_t set = ends_.size();
  ends_.push_back(at);
  for (const Edge& edge : nodes_.edges(node)) {
    const size_t next = ends_.size();
    if (next == set) return;
    // Most sets have one member, whose place the next set can simply take.
    const bool isSingle = next == set + 1;
    for (size_t index = set; index < next; ++index) {
      const Position from = ends_[index];
      if (isSingle) ends_.pop_back();
      const size_t before = ends_.size();
      node.kind == kGlued ? matchGlued(edge.child, at, from) : match(edge.child, from);
      if (!isSingle) merge(next, before);
    }
    if (!isSingle) ends_.erase(ends_.begin() + set, ends_.begin() + next);
  }
}

// One more item of a repeat that began at `start`, with its separator.
void Matcher::matchRepetition(const Node& node, Position start, Position at, bool isFirst) {
  const NodeId item = nodes_.child(node);
  if (node.separator == Separator::kGlue) {
    matchGlued(item, start, at);
  } else if (node.separator == Separator::kSpace || isFirst) {
    match(item, at);
  } else if (at < context_.range.end && terms_[at].kind == TokenKind::kComma) {
    trace_.furthest = std::max(trace_.furthest, terms_[at].next);
    match(item, terms_[at].next);
  }
}

void Matcher::matchRepeat(const Node& node, Position at) {
  const size_t set = ends_.size();
  const bool isEndless = node.max == grammar::kInfinity;
  if (node.min == 0) ends_.push_back(at);
  // Each round turns the ends after `count` items into those after one more. Those of the last
  // round lie above the ends that are already allowed.
  size_t round = ends_.size();
  matchRepetition(node, at, at, true);
  for (uint32_t count = 1; count < (isEndless ? node.min : node.max); ++count) {
    const size_t next = ends_.size();
    if (next == round) break;
    for (size_t index = round; index < next; ++index) {
      const size_t before = ends_.size();
      matchRepetition(node, at, ends_[index], false);
      merge(next, before);
    }
    if (count < node.min) {
      ends_.erase(ends_.begin() + round, ends_.begin() + next);
    } else {
      round = next;
    }
  }
  // Past the least count, an endless repeat need only go on from each end once.
  for (size_t index = round; isEndless && index < ends_.size(); ++index) {
    const size_t before = ends_.size();
    matchRepetition(node, at, ends_[index], false);
    merge(round, before);
  }
  if (isEndless || node.max == 1) {
    merge(set, round);
  } else {
    std::sort(ends_.begin() + set, ends_.end());
    ends_.erase(std::unique(ends_.begin() + set, ends_.end()), ends_.end());
  }
}

// A search through states, each a position and the set of parts that led to it.
void Matcher::matchUnordered(const Node& node, Position at) {
  const auto edges = nodes_.edges(node);
  uint32_t required = 0;
  for (size_t part = 0; part < edges.size() && node.kind == kAllOf; ++part) {
    if (!rulebook_.opening(edges[part].child).canBeEmpty) required |= 1U << part;
  }
  const size_t set = ends_.size();
  const size_t first = states_.size();
  states_.push_back({at, 0});
  for (size_t index = first; index < states_.size(); ++index) {
    const auto [from, used] = states_[index];
    if ((used & required) == required && (used != 0 || node.kind == kAllOf)) {
      ends_.push_back(from);
      merge(set, ends_.size() - 1);
    }
    const size_t found = ends_.size();
    for (size_t part = 0; part < edges.size(); ++part) {
      if ((used >> part & 1U) != 0) continue;
      match(edges[part].child, from);
      for (; ends_.size() > found; ends_.pop_back()) {
        const State state{ends_.back(), used | 1U << part};
        spend((states_.size() - index) / 8);
        if (state.at > from &&
            std::find(states_.begin() + index, states_.end(), state) == states_.end()) {
          states_.push_back(state);
        }
      }
    }
  }
  states_.resize(first);
}

void Matcher::matchDefinition(const Node& node, NodeId syntax, Position at) {
  const Definition& definition = grammar_.definition(node);
  const Traits& traits = rulebook_.traits(node);
  const size_t set = ends_.size();
  const Position furthest = trace_.furthest;
  if (traits.primitive != Primitive::kNone) {
    matchPrimitive(traits, at);
  } else {
    const Context outer = context_;
    if (definition.binds != kNoNode) context_.binder = &definition;
    if (definition.holds != kNoNode) context_.holder = &definition;
    match(syntax, at);
    context_ = outer;
  }
  if (ends_.size() == set) return;
  if (traits.check != nullptr || definition.excludes != kNoNode || definition.forbids != kNoNode) {
    const Position reached = trace_.furthest;
    const Position longest = ends_.back();
    keepAllowedEnds(node, at, set);
    // What is refused does not count as progress, so that the complaint is what gets reported.
    trace_.furthest = ends_.size() > set && ends_.back() == longest ? reached : furthest;
  }
  if (ends_.size() > set && ends_.back() > at && node.kind == kReference) {
    cite(definition, traits.notability);
  }
}

}  // namespace fuzzer::referee
