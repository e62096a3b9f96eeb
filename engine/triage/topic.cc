#include "engine/triage/topic.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/triage/atoms.h"
#include "engine/triage/vocabulary.h"

namespace fuzzer {

std::string topicOf(std::string_view reduced, const std::vector<std::string>& atoms) {
  const Vocabulary words(reduced);
  const auto& [oddity, place, atom] = words.oddity;
  if (!oddity.empty()) {
    // Parsers have a routine for each kind of selector, and a comment may trip up any.
    const Names routine = place == "a selector" && atom != kEscapeAtom ? words.selectors : Names();
    return cat(atom == kEscapeAtom ? "an escape" : oddity, ' ', place, ' ', join(routine, " "));
  }
  if (words.selectors.contains("/")) return "a named combinator";
  if (words.conditions.contains("<math>")) return "math in a query";
  if (words.rules.contains("@property") && std::ranges::any_of(words.functions, isMath))
    return "math in a descriptor";
  if (words.rules.contains("@property") && !words.functions.empty())
    return join(words.rules + words.functions, " ");
  // A property that only it can stand for has a parser of its own.
  if (words.declared.size() == 1 && words.rules.empty() &&
      std::ranges::count(atoms, words.declared.front()) > 0)
    return words.declared.front();
  if (words.rules == Names{"@keyframes"} && words.declared.empty() &&
      css::Tree(reduced).items().size() > 1)
    return "a keyframe's selector";
  const Names signs = {"<operator>", ",", "/", "*"};
  if (const Names named = words.conditions - signs; !named.empty()) {
    // One parser reads the conditions of all at-rules. Only in style() is a comparison special.
    if (words.conditions.contains("/")) return "a ratio";
    return join(named.contains("style") ? words.conditions : named, " ");
  }
  const bool isAboutRules = words.declared.empty() && words.conditions.empty();
  const Names parts = words.rules + words.pseudos + words.selectors;
  // An at-rule alone has room for many bugs.
  return isAboutRules && (parts.size() > 1 || words.rules.empty()) ? join(parts, " ") : "";
}

}  // namespace fuzzer
