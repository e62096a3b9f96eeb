// The policy oracle, and what the three oracles share.
#pragma once

#include <string_view>
#include <vector>

#include "engine/oracle/exam.h"
#include "engine/sanitize/allowances.h"
#include "engine/sanitize/policy_view.h"
#include "engine/sanitize/tree.h"

namespace fuzzer::sanitize {

// One kind of mistake. Neither text quotes anything from a case.
struct Fault {
  Charge charge;
  std::string_view symptom;
  std::string_view reason;
};

// Points into the tree in which it was found.
struct Breach {
  const Fault* fault = nullptr;
  const Node* node = nullptr;
  const Attribute* attribute = nullptr;
};

// What one sanitizer may leave in its output under one policy.
struct Rules {
  const PolicyView& policy;
  const Allowances& allowances;

  // Null if the node is allowed, apart from its attributes.
  const Fault* faultOf(const Node& node) const;
  // Null if the name is allowed, whatever the value.
  const Fault* faultOf(const Node& element, const Attribute& attribute) const;
};

// Adds a breach for each node or attribute that is not allowed, in document order.
void findPolicyBreaches(const Tree& tree, const Rules& rules, std::vector<Breach>& breaches);

}  // namespace fuzzer::sanitize
