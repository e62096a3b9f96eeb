#include "engine/referee/referee.h"

#include <optional>

#include "engine/css/blank.h"
#include "engine/css/vendor.h"
#include "engine/referee/inspector.h"
#include "engine/referee/rulebook.h"
#include "engine/referee/wording.h"

namespace fuzzer {

using referee::Fault;
using referee::Inspector;

Referee::Referee(const std::filesystem::path& packageRoot) {
  grammar::Catalog catalog = grammar::Catalog::load(packageRoot);
  rulebook_ = std::make_shared<const referee::Rulebook>(catalog);
  // The notation has no way to say "nothing", so this is a function that no spec will define.
  catalog.amend("<general-enclosed> = -no-catch-all()");
  plainRulebook_ = std::make_shared<const referee::Rulebook>(std::move(catalog));
}

Verdict Referee::judge(std::string_view source) const {
  const css::Tree tree(source);
  Inspector inspector(*rulebook_, tree);
  std::optional<Fault> worst;
  while (const auto fault = inspector.nextFault()) {
    if (!worst || !fault->isUnknown()) worst = fault;
    if (!worst->isUnknown()) break;
  }
  return worst ? verdictOn(*worst, inspector.terms(), rulebook_->grammar())
               : referee::validVerdict(inspector.mostNotable());
}

bool Referee::isValid(std::string_view source) const {
  const css::Tree tree(source);
  return !Inspector(*rulebook_, tree).nextFault();
}

bool Referee::isValidUnprefixed(std::string_view source) const {
  return isValid(source) || isValid(css::withoutPrefixes(source));
}

bool Referee::isPlainlyValid(std::string_view source) const {
  const css::Tree tree(source);
  return !Inspector(*plainRulebook_, tree).nextFault();
}

Validity Referee::validityOf(std::string_view source) const {
  const css::Tree tree(source);
  Inspector inspector(*rulebook_, tree);
  Validity validity = Validity::kValid;
  while (const auto fault = inspector.nextFault()) {
    if (!fault->isUnknown()) return Validity::kInvalid;
    validity = Validity::kUnknown;
  }
  return validity;
}

std::vector<uint32_t> Referee::faultyItems(const css::Tree& tree, Validity tolerated) const {
  std::vector<uint32_t> items;
  Inspector inspector(*rulebook_, tree);
  while (const auto fault = inspector.nextFault()) {
    if (fault->item != css::kNone && (tolerated == Validity::kValid || !fault->isUnknown()))
      items.push_back(fault->item);
  }
  return items;
}

std::string Referee::partThatIs(Validity tolerated, std::string source) const {
  // Taking a part out can leave others out of place, which then go too.
  for (int round = 0; round < 4; ++round) {
    const css::Tree tree(source);
    const std::vector<uint32_t> faulty = faultyItems(tree, tolerated);
    if (faulty.empty()) break;
    source = blankItems(tree, faulty, css::Blocks::kDropped);
  }
  return source;
}

}  // namespace fuzzer
