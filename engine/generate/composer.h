// Derives the templates of data/rewrite/, and fills the slots in them that no grammar can: those
// that depend on the case's subject, the property that it is about.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/generate/deriver.h"
#include "engine/generate/property_table.h"

namespace fuzzer {

// One Composer serves one case.
class Composer final : private Director {
 public:
  // What all cases share. `grammar` must outlive it, and compile nothing more.
  struct Library {
    // Throws an Error if the grammar lacks a definition that the code names.
    explicit Library(const grammar::Grammar& grammar);
    grammar::NodeId start(std::string_view name) const;

    const grammar::Grammar& grammar;
    PropertyTable properties;
    // By definition; null for one that is derived as usual.
    std::vector<std::string (Composer::*)(const grammar::Definition&)> slots;
    grammar::NodeId declaration, separator, edgeNumeric, edgeInteger, edgeColor, edgeImage;
    grammar::NodeId collidingName, collidingString, reference;
  };

  // Each value is steered towards a thing of the kind `focus`, which is then made a hard one.
  Composer(const Library& library, const Property& subject, Trait focus, Random& random,
           Provenance& provenance);

  std::string compose(grammar::NodeId start);

 private:
  using Definition = grammar::Definition;
  using Node = grammar::Node;

  // The parts of a value that has been cut.
  struct Cut {
    std::string moved;
    std::string rest;
  };

  bool takeOver(const Node& node, Deriver& deriver) override;
  bool steer(const Node& node, Deriver& deriver);
  void deriveFocus(const Node& node, Deriver& deriver);
  bool writeRoundNumber(const Node& node, CssWriter& out);

  std::string derive(grammar::NodeId start, size_t budget);
  std::string valueOf(const Property& property);
  std::string declare(const Property& property);
  const Property* stepFrom(const Property* property);
  const Cut& cut();

  // The slots. docs/generator.md says what each gives.
  std::string name(const Definition& slot);
  std::string value(const Definition& slot);
  std::string initialValue(const Definition& slot);
  std::string echoedValue(const Definition& slot);
  std::string keyword(const Definition& slot);
  std::string relative(const Definition& slot);
  std::string longhands(const Definition& slot);
  std::string movedPart(const Definition& slot);
  std::string remainingPart(const Definition& slot);
  std::string unit(const Definition& slot);
  std::string same(const Definition& slot);

  const Library& library_;
  const grammar::Arena& nodes_;
  const Property& subject_;
  Trait focus_;
  Random& random_;
  Provenance& provenance_;
  Layout layout_;
  const Property* current_;        // The one being declared.
  const Node* numeric_ = nullptr;  // What the math being derived stands for.
  size_t usualUnit_;
  size_t steeringLeft_ = 0;  // Above 0 while the value lacks its focus.
  bool isInFocus_ = false;
  std::vector<std::pair<const Property*, std::string>> values_;
  std::vector<std::pair<const Definition*, std::string>> repeated_;
  std::optional<Cut> cut_;
};

}  // namespace fuzzer
