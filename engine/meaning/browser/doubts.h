// What Chromium cannot vouch for, because it does not support something that was changed.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/meaning/browser/scenes.h"
#include "engine/meaning/evidence.h"
#include "engine/referee/referee.h"

namespace fuzzer::meaning::browser {

class Doubts {
 public:
  Doubts(const Sheets& sheets, const Referee& referee);

  // Whether a difference may be due to such a change. `values` are the two, and `html` is the tree
  // that they were read in.
  bool coverProperty(std::string_view property, std::string_view values,
                     std::string_view html) const;
  bool coverDescriptor(const std::string& atRule, const std::string& descriptor) const;
  // Why the sheets cannot be called the same; empty if they can.
  const std::string& reason() const { return reason_; }
  // What the second sheet has that both Chromium and the referee refuse, where the first was sound.
  const std::vector<Evidence>& invalidItems() const { return invalidItems_; }

 private:
  // What one change could bear on.
  struct Shadow {
    // For each of its selectors, the classes, tags and attributes that a tree must have for it.
    std::vector<std::vector<std::string>> needs;
    bool isTotal = false;
    std::set<std::string, std::less<>> names;  // Families of properties, at-rules and descriptors.
  };

  void doubtUnsupported(const Sheets& sheets, const Referee& referee);
  void doubtNewVariables(const Sheets& sheets);
  void doubtStandardOverrides(const Sheets& sheets, const Referee& referee);
  void doubtLoweredDirection(const Sheets& sheets);
  void doubtLoweredFlow(const Sheets& sheets);
  void doubtPrefixedFallbacks(const Sheets& sheets);
  void cast(const Sheet& sheet, uint32_t index);

  std::vector<Shadow> shadows_;
  std::set<std::string, std::less<>> newVariables_;
  std::string reason_;
  std::vector<Evidence> invalidItems_;
};

}  // namespace fuzzer::meaning::browser
