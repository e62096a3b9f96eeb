// What a stylesheet does with its custom properties, where that makes their spelling matter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "engine/css/tree.h"

namespace fuzzer::meaning {

// Each question reads the whole tree once, when it is first asked.
class Uses {
 public:
  // `tree` must outlive this.
  explicit Uses(const css::Tree& tree) : tree_(tree) {}

  // Whether the value that this declaration gives to a custom property or function can end up where
  // an integer is needed.
  bool needsInteger(const css::Item& declaration);

  // Browsers match `style(--a: .5)` against the text of an unregistered property. This is the
  // place, among all such queries, of the first that the declaration matches in that way; or
  // css::kNone.
  uint32_t matchingStyleQuery(const css::Item& declaration);

 private:
  // Each name is held once, since a long one may be that of a rule with many descriptors.
  using Name = const std::string*;

  Name intern(std::string name);
  // The custom property that is declared; for a descriptor, the name that its rule defines.
  Name definedName(const css::Item& declaration);
  void findIntegerNames();
  void findStyleQueries();

  const css::Tree& tree_;
  std::unordered_set<std::string> names_;
  std::unordered_map<uint32_t, Name> ruleNames_;  // By item.
  std::optional<std::unordered_set<Name>> integerNames_;
  std::optional<std::unordered_map<std::string, uint32_t>> styleQueries_;
};

}  // namespace fuzzer::meaning
