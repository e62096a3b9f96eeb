#include "engine/referee/referee.h"

#include <optional>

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

bool Referee::isPlainlyValid(std::string_view source) const {
  const css::Tree tree(source);
  return !Inspector(*plainRulebook_, tree).nextFault();
}

std::vector<uint32_t> Referee::faultyItems(const css::Tree& tree) const {
  std::vector<uint32_t> items;
  Inspector inspector(*rulebook_, tree);
  while (const auto fault = inspector.nextFault()) {
    if (fault->item != css::kNone) items.push_back(fault->item);
  }
  return items;
}

}  // namespace fuzzer
