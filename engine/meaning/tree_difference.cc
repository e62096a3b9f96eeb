#include "engine/meaning/tree_difference.h"

#include <algorithm>
#include <optional>

#include "engine/base/text.h"
#include "engine/meaning/normal.h"
#include "engine/meaning/normal_uses.h"
#include "engine/meaning/tree_difference_symptom.h"
#include "engine/meaning/tree_difference_words.h"

namespace fuzzer::meaning {
namespace {

using css::Item;
using css::ItemKind;
using css::Tree;

// The items of one block that are still to be compared.
struct Siblings {
  const Tree* tree;
  uint32_t at;
  uint32_t end;

  bool empty() const { return at >= end; }
  const Item& front() const { return tree->items()[at]; }
  Siblings rest() const { return {tree, front().next, end}; }
  Siblings children() const { return {tree, at + 1, front().next}; }
  size_t count() const {
    size_t found = 0;
    for (Siblings left = *this; !left.empty(); left = left.rest()) ++found;
    return found;
  }
};

struct Blocks {
  Siblings input;
  Siblings output;
  std::optional<bool> areEquallyLong;
};

// Only `@charset "`, byte for byte and at the very start, declares an encoding.
bool declaresEncoding(const Tree& tree, const Item& item) {
  return item.tokens.begin == 0 && tree.source().starts_with("@charset \"");
}

class TreeWalk {
 public:
  TreeWalk(const Tree& input, const Tree& output)
      : input_(input),
        output_(output),
        inputNormalizer_(input),
        outputNormalizer_(output),
        inputUses_(input),
        outputUses_(output) {}

  std::vector<Difference> run() && {
    const auto all = [](const Tree& tree) {
      return Siblings{&tree, 0, static_cast<uint32_t>(tree.items().size())};
    };
    open_.reserve(4);
    open_.push_back({all(input_), all(output_)});
    while (!open_.empty()) step();
    return std::move(found_);
  }

 private:
  void step() {
    Blocks& blocks = open_.back();
    const Siblings input = blocks.input;
    const Siblings output = blocks.output;
    if (input.empty() || output.empty()) {
      if (!input.empty() || !output.empty()) loseStep(unmatched(input, output));
      open_.pop_back();
      return;
    }
    if (auto difference = compare(input.front(), output.front())) {
      if (!blocks.areEquallyLong) blocks.areEquallyLong = input.count() == output.count();
      if (!*blocks.areEquallyLong || input.front().hasBlock() != output.front().hasBlock()) {
        loseStep(isUnmatched(input, output) ? unmatched(input, output) : std::move(*difference));
        open_.pop_back();
        return;
      }
      found_.push_back(std::move(*difference));
    }
    blocks.input = input.rest();
    blocks.output = output.rest();
    if (input.front().hasBlock() && areOfOneSort(input.front(), output.front()))
      open_.push_back({input.children(), output.children()});
  }

  // Otherwise their blocks are read by different rules.
  bool areOfOneSort(const Item& a, const Item& b) const {
    return a.kind == b.kind &&
           (a.kind != ItemKind::kAtRule ||
            equalsIgnoringCase(input_.value(a.tokens.begin), output_.value(b.tokens.begin)));
  }

  // A lost bracket or quote upsets every block around it, which is no further mistake.
  void loseStep(Difference difference) {
    if (!hasLostStep_) found_.push_back(std::move(difference));
    hasLostStep_ = true;
  }

  bool isDropped(Siblings input, Siblings output) {
    return output.empty() || (!input.empty() && !input.rest().empty() &&
                              !compare(input.rest().front(), output.front()));
  }

  bool isUnmatched(Siblings input, Siblings output) {
    if (input.count() > output.count()) return isDropped(input, output);
    return !output.rest().empty() && !compare(input.front(), output.rest().front());
  }

  Difference unmatched(Siblings input, Siblings output) const {
    if (input.count() > output.count()) {
      const Item& item = input.front();
      const uint32_t offset = input_.offset(item.tokens.begin);
      return describe(cat("drops ", nounOf(item.kind)), &item, offset, "");
    }
    const Item& item = output.front();
    const uint32_t offset =
        input.at > 0 ? input_.offset(input_.items()[input.at - 1].tokens.begin) : 0;
    return describe(cat("adds ", nounOf(item.kind)), nullptr, offset, excerpt(output_, item, 0));
  }

  Difference describe(std::string symptom, const Item* item, uint32_t offset,
                      std::string after) const {
    Evidence evidence{.property = propertyOf(input_, item),
                      .before = item != nullptr ? excerpt(input_, *item, offset) : "",
                      .after = std::move(after),
                      .offsets = {offset}};
    const auto quoted = [](const std::string& text) {
      return text.empty() ? "nothing" : cat('`', text, '`');
    };
    evidence.reason = cat("The output ", symptom, ": ", quoted(evidence.before), " becomes ",
                          quoted(evidence.after), '.');
    return {std::move(symptom), std::move(evidence)};
  }

  bool areEqual(const Atom& a, const Atom& b, const Item& item) {
    if (!isSameToken(a, b) || a.isSpaced != b.isSpaced) return false;
    if (a.isInteger == b.isInteger || a.integers == Integers::kNo) return true;
    return a.integers == Integers::kOnceSubstituted && !inputUses_.needsInteger(item);
  }

  std::optional<Difference> compare(const Item& a, const Item& b) {
    // A broken selector may leave text that does not parse, and is still best told by its atoms.
    const bool areComparable =
        a.kind == b.kind || (a.kind == ItemKind::kQualifiedRule && b.kind == ItemKind::kInvalid);
    if (areComparable && (a.hasBlock() != b.hasBlock() ||
                          input_.text(a.ownTokens()) != output_.text(b.ownTokens()))) {
      if (auto difference = compareAtoms(a, b)) return difference;
    }
    auto symptom = compareShapes(a, b);
    if (!symptom) return std::nullopt;
    return describe(std::move(*symptom), &a, input_.offset(a.tokens.begin), excerpt(output_, b, 0));
  }

  std::optional<Difference> compareAtoms(const Item& a, const Item& b) {
    Side input{input_, a, inputNormalizer_.read(a)};
    Side output{output_, b, outputNormalizer_.read(b)};
    const auto [x, y] = std::ranges::mismatch(
        input.atoms, output.atoms,
        [&](const Atom& first, const Atom& second) { return areEqual(first, second, a); });
    if (x == input.atoms.end() && y == output.atoms.end() &&
        (a.kind != b.kind || a.hasBlock() == b.hasBlock()))
      return std::nullopt;
    input.at = output.at = x - input.atoms.begin();
    const uint32_t offset = input_.offset(std::min(input.token(), a.tokens.end - 1));
    return describe(symptomOf(input, output), &a, offset,
                    excerpt(output_, b, output_.offset(output.token())));
  }

  // What the atoms do not show.
  std::optional<std::string> compareShapes(const Item& a, const Item& b) {
    if (a.kind != b.kind) return cat("turns ", nounOf(a.kind), " into ", nounOf(b.kind));

    if (a.isImportant != b.isImportant)
      return a.isImportant ? "drops !important" : "adds !important";
    if (declaresEncoding(input_, a) && !declaresEncoding(output_, b)) return "respells @charset";
    if (a.kind == ItemKind::kDeclaration && input_.isDashed(a.tokens.begin) &&
        inputUses_.matchingStyleQuery(a) != outputUses_.matchingStyleQuery(b)) {
      return "respells a custom property unlike the style query that tests it";
    }
    return std::nullopt;
  }

  const Tree& input_;
  const Tree& output_;
  Normalizer inputNormalizer_;
  Normalizer outputNormalizer_;
  Uses inputUses_;
  Uses outputUses_;
  std::vector<Blocks> open_;
  std::vector<Difference> found_;
  bool hasLostStep_ = false;
};

}  // namespace

std::vector<Difference> treeDifferences(const Tree& input, const Tree& output) {
  if (input.source() == output.source()) return {};
  return TreeWalk(input, output).run();
}

}  // namespace fuzzer::meaning
