// What is known of each property besides its syntax: its relatives, and what its values can hold.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/base/random.h"
#include "engine/grammar/grammar.h"

namespace fuzzer {

// What a case may need of a property. All after kPrefixed are things that a value can hold.
enum class Trait : uint8_t { kAny, kShorthand, kPrefixed, kNumeric, kColor, kImage, kName, kList };
inline constexpr size_t kTraitCount = 8;

struct Property {
  std::string_view name;
  const grammar::Definition* definition = nullptr;
  std::string_view initial;  // Empty for a shorthand, or where the spec gives it in prose.
  size_t weight = 1;         // How readily it is picked.
  bool isPrefixed = false;   // Browsers have taken it with a vendor prefix.
  // These lists leave out properties that Chromium lacks.
  std::vector<const Property*> longhands;
  std::vector<const Property*> shorthands;
  // Those two, and what it resets or is reset by, its aliases, and the others of its groups.
  std::vector<const Property*> relatives;
};

class PropertyTable {
 public:
  // `grammar` must outlive the table, and compile nothing more. Throws an Error if a relation
  // names no property.
  explicit PropertyTable(const grammar::Grammar& grammar);
  // Properties point to each other.
  PropertyTable(const PropertyTable&) = delete;
  PropertyTable& operator=(const PropertyTable&) = delete;

  // Throws an Error if there is no such property.
  const Property& named(std::string_view name) const { return properties_[indexOf(name)]; }
  // By weight, among those that have the trait.
  const Property& pick(Trait trait, Random& random) const {
    return *random.pick(pools_[static_cast<size_t>(trait)]);
  }
  bool has(const Property& property, Trait trait) const;
  // Whether the node is itself a thing of this kind, and whether a derivation of it can hold one.
  bool is(const grammar::Node& node, Trait trait) const {
    return (ownTraits(node) & bit(trait)) != 0;
  }
  bool reaches(grammar::NodeId id, Trait trait) const { return (reached_[id] & bit(trait)) != 0; }
  // Whether it reaches one, and is not too rare to be steered through.
  bool leadsTo(grammar::NodeId id, Trait trait) const;

 private:
  using Traits = uint8_t;
  static Traits bit(Trait trait) { return 1U << static_cast<unsigned>(trait); }

  size_t indexOf(std::string_view name) const;
  std::string_view fact(std::string_view kind, std::string_view name) const;
  std::vector<Property*> listed(std::string_view names);
  void relate();
  Traits ownTraits(const grammar::Node& node) const;
  void spreadTraits();

  const grammar::Grammar& grammar_;
  std::vector<Property> properties_;
  std::unordered_map<std::string_view, size_t> indices_;
  std::vector<Traits> ofDefinitions_;
  std::vector<Traits> reached_;  // By node.
  std::array<std::vector<const Property*>, kTraitCount> pools_;
};

}  // namespace fuzzer
