// Matches runs of terms against the grammar.
//
// Nothing backtracks. From one position, a node yields the set of all positions where a match of it
// can end, and what is found about a bracket is remembered. So the work is polynomial, and a budget
// bounds it. matcher.cc has the combinators, matcher_values.cc the declarations and primitives,
// matcher_math.cc the numeric values, and matcher_constraints.cc what specs say in prose.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/referee/numeric_type.h"
#include "engine/referee/rulebook.h"
#include "engine/referee/terms.h"

namespace fuzzer::referee {

// How many brackets deep the matcher follows the grammar within one prelude or value.
inline constexpr uint32_t kMaxNesting = 100;

enum class Outcome : uint8_t { kMatch, kMismatch, kTooDeep, kTooCostly };

// Something that fits the syntax, but breaks a constraint.
struct Complaint {
  Range range;
  std::string_view text;  // Follows a quotation of the range.
  const Definition* source = nullptr;
};

// What attempts have come across.
struct Trace {
  Position furthest = 0;  // No attempt got past this.
  Complaint complaint;    // The one that reaches furthest.
  // The property or descriptor that the range starts by naming.
  const Definition* declared = nullptr;
  // After a match of a rule: the definition that says what its block holds, if any does.
  const Definition* holder = nullptr;
  bool hasReachedBlock = false;
  std::optional<Outcome> overBudget;  // If an attempt was given up.
};

struct Citation {
  const Definition* definition = nullptr;
  uint32_t notability = 0;
};

class Matcher {
 public:
  // A forgiving matcher accepts anything in a forgiving selector list, as browsers do.
  Matcher(const Rulebook& rulebook, const Terms& terms, bool isForgiving = false);

  // Whether all of `range`, in which brackets are paired, matches. The contents of a rule's block
  // are not looked at. Adds to the trace.
  Outcome attempt(NodeId id, Range range);

  const Trace& trace() const { return trace_; }
  void startTrace(Position at) { trace_ = {.furthest = at}; }
  // The most notable definition that has matched so far.
  const Definition* mostNotable() const { return citation_.definition; }

 private:
  struct Context {
    Range range;  // All that lies within the enclosing brackets, or the declared value.
    const Node* declaration = nullptr;
    const Definition* binder = nullptr;
    const Definition* holder = nullptr;
    std::optional<NumericType>* operands = nullptr;  // Their type so far, in a math function.
    uint32_t depth = 0;
  };

  // What is known of one node at one position. Those of a position form a list.
  struct Memo {
    NodeId id;
    const Definition* binder;
    uint32_t result;  // 0 for a mismatch. For a calculation, 1 + an index into `types_`.
    uint32_t next;
  };

  // How far the parts of a `&&` or `||` have got.
  struct State {
    Position at;
    uint32_t usedParts;

    bool operator==(const State&) const = default;
  };

  struct Typed {
    NumericType type;
    Position end;
  };

  struct OverBudget {
    Outcome outcome;
  };

  bool mayMatch(NodeId id, Position at) const {
    const Opening& opening = rulebook_.opening(id);
    return opening.canBeEmpty || (at < context_.range.end && opening.admits(terms_[at]));
  }

  // These push a set of ends onto `ends_`: sorted, and without repeats.
  void match(NodeId id, Position at) {
    if (mayMatch(id, at)) matchNode(id, at);
  }
  void matchNode(NodeId id, Position at);
  void matchComma(Position at);
  void matchChoice(NodeId id, Position at);
  void matchSequence(const Node& node, Position at);
  void matchRepeat(const Node& node, Position at);
  void matchRepetition(const Node& node, Position start, Position at, bool isFirst);
  void matchGlued(NodeId id, Position start, Position at);
  void matchUnordered(const Node& node, Position at);
  void matchDefinition(const Node& node, NodeId syntax, Position at);
  void matchDeclaration(const Node& node, Position at);
  void matchPrimitive(const Traits& traits, Position at);
  void matchSum(Primitive primitive, Position at);
  void accept(Position end);

  // Folds the set that starts at index `upper` of `ends_` into the one that starts at `lower`.
  void merge(size_t lower, size_t upper);
  void dropEmptyMatch(size_t set, Position at);

  bool matchesAll(NodeId id, Range range);
  bool matchesToEnd(NodeId id, Position at);
  bool matchesOneTerm(NodeId id, Position at);
  bool matchesBrackets(NodeId id, Position at);
  bool matchesName(NodeId id, std::string_view name) const;
  bool matchesNumeric(const Node& node, Position at);
  bool matchesNumericToken(const Node& node, Position at);
  // Drops from the set that starts at index `set` of `ends_` what breaks the definition's
  // constraints.
  void keepAllowedEnds(const Node& node, Position at, size_t set);
  // A check that fails, or a part that is forbidden.
  std::optional<Complaint> findFlaw(const Node& node, Range range);
  std::optional<Complaint> findForbidden(const Definition& definition, Range range);

  Position endOfValue(Position at) const;
  std::optional<size_t> countSubstitutions(Range range);

  std::optional<Typed> readSum(Position at);
  std::optional<Typed> readProduct(Position at);
  std::optional<NumericType> typeOfOperand(Position at);
  std::optional<NumericType> typeOfCall(Position at);
  std::optional<NumericType> typeOfCall(const grammar::MathFunction& function, Position at);

  std::optional<uint32_t> recall(NodeId id, Position at) const;
  void remember(NodeId id, Position at, uint32_t result);
  void complain(const Complaint& complaint);
  void cite(const Definition& definition, uint32_t notability);
  void descend();
  void spend(size_t steps);

  const Rulebook& rulebook_;
  const grammar::Grammar& grammar_;
  const grammar::Arena& nodes_;
  const Terms& terms_;
  bool isForgiving_;
  Context context_;
  Trace trace_;
  Citation citation_;
  Position start_ = 0;
  size_t stepsLeft_ = 0;
  std::vector<Position> ends_;
  std::vector<State> states_;
  std::vector<Memo> memos_;
  std::vector<uint32_t> firstMemos_;  // By position: 1 + an index into `memos_`, or 0.
  std::vector<NumericType> types_;
};

}  // namespace fuzzer::referee
