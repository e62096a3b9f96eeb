// Walks the items of a stylesheet, and matches each against what its place allows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/css/tree.h"
#include "engine/referee/matcher.h"
#include "engine/referee/rulebook.h"
#include "engine/referee/terms.h"

namespace fuzzer::referee {

enum class FaultKind : uint8_t {
  kParseError,  // The token at `at` is bad, unclosed or unpaired.
  kNoItem,      // Neither a rule nor a declaration.
  kMismatch,    // The trace says more.
  kComplaint,   // The trace has the complaint.
  kLacks,       // The rule lacks the descriptor `trace.declared`.
  kVendor,      // The term at `at` is a vendor extension.
  kForgiven,    // A forgiving selector list drops what is at `at`.
  kTooDeep,
  kTooCostly,
};

struct Fault {
  FaultKind kind{};
  uint32_t item = css::kNone;  // None for an unclosed comment after the last item.
  Position at = 0;
  Trace trace{};

  bool isUnknown() const { return kind >= FaultKind::kVendor; }
};

class Inspector {
 public:
  // `tree` is that of a stylesheet, and must outlive the inspector.
  Inspector(const Rulebook& rulebook, const css::Tree& tree);

  // Faults come in source order. What is inside a faulty item is passed over.
  std::optional<Fault> nextFault();

  const Terms& terms() const { return terms_; }
  // The least ordinary construct among the items so far; null if there are none.
  const Definition* mostNotable() const;

 private:
  // What is known of a rule that has matched.
  struct Block {
    NodeId holds = kNoNode;
    uint32_t lastChild = css::kNone;
  };

  std::optional<Fault> inspect(uint32_t index);
  Fault diagnose(uint32_t index, Outcome outcome);
  bool isForgiven(const css::Item& item);
  std::optional<Fault> inspectDescriptors(uint32_t index, const Definition& rule);
  Outcome matchAtTopLevel(Range range);
  bool continuesChain(uint32_t previous) const;
  std::optional<Range> lastValueOf(uint32_t rule, std::string_view descriptor) const;
  std::optional<Position> findParseError(Range tokens) const;
  std::optional<Position> findVendorExtension(const css::Item& item) const;

  const Rulebook& rulebook_;
  const css::Tree& tree_;
  const Definition& stylesheet_;
  Terms terms_;
  Matcher matcher_;
  std::optional<Matcher> forgivingMatcher_;
  Block topLevel_;
  std::vector<Block> blocks_;  // By item.
  uint32_t next_ = 0;
  size_t stage_ = 0;  // How far the top level has got through the parts of <stylesheet>.
  bool isEndInspected_ = false;
};

}  // namespace fuzzer::referee
