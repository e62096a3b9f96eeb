#include "engine/generate/property_table.h"

#include <algorithm>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace fuzzer {
namespace {

using enum grammar::NodeKind;

// The weight that data/rewrite gives to what no browser could judge.
constexpr uint32_t kUnshipped = 1;
// A value is not steered through a part that weighs no more than this.
constexpr uint32_t kRare = 10;
constexpr auto kWeightsOfSubjects =
    std::to_array<std::pair<std::string_view, size_t>>({{"favoured", 7}, {"foremost", 24}});

constexpr auto kTraitsOfTypes =
    std::to_array<std::pair<std::string_view, Trait>>({{"color", Trait::kColor},
                                                       {"image", Trait::kImage},
                                                       {"custom-ident", Trait::kName},
                                                       {"string", Trait::kName}});

void addOnce(std::vector<const Property*>& list, const Property* property) {
  if (property->weight > 0 && std::ranges::count(list, property) == 0) {
    list.push_back(property);
  }
}

void makeRelatives(Property& one, Property& other) {
  if (&one == &other) return;
  addOnce(one.relatives, &other);
  addOnce(other.relatives, &one);
}

}  // namespace

PropertyTable::PropertyTable(const grammar::Grammar& grammar) : grammar_(grammar) {
  const grammar::Arena& nodes = grammar.nodes();
  for (const grammar::Edge& edge : nodes.edges(nodes[grammar.find("any-property")->syntax])) {
    const grammar::Definition& definition = grammar.definition(nodes[edge.child]);
    const std::string_view name = definition.declaredName();
    indices_.emplace(name, properties_.size());
    properties_.push_back({name, &definition, fact("initial", name)});
    if (definition.entry->weight <= kUnshipped) properties_.back().weight = 0;
  }
  for (const auto& [list, weight] : kWeightsOfSubjects) {
    for (Property* property : listed(fact("subjects", list))) property->weight = weight;
  }
  for (Property* property : listed(fact("subjects", "prefixed"))) property->isPrefixed = true;
  relate();
  spreadTraits();
  for (size_t trait = 0; trait < kTraitCount; ++trait) {
    for (const Property& property : properties_) {
      if (!has(property, static_cast<Trait>(trait))) continue;
      pools_[trait].insert(pools_[trait].end(), property.weight, &property);
    }
  }
}

size_t PropertyTable::indexOf(std::string_view name) const {
  const auto found = indices_.find(name);
  if (found == indices_.end()) throw Error(name, " is not a known property");
  return found->second;
}

bool PropertyTable::has(const Property& property, Trait trait) const {
  if (trait == Trait::kShorthand) return !property.longhands.empty();
  if (trait == Trait::kPrefixed) return property.isPrefixed;
  return trait == Trait::kAny || reaches(property.definition->derivedWhole(), trait);
}

bool PropertyTable::leadsTo(grammar::NodeId id, Trait trait) const {
  return grammar_.nodes()[id].weight > kRare && reaches(id, trait);
}

std::string_view PropertyTable::fact(std::string_view kind, std::string_view name) const {
  const auto& entries = grammar_.catalog().entries;
  const auto found = entries.find(cat(kind, '/', name));
  return found == entries.end() ? std::string_view() : found->second.syntax;
}

std::vector<Property*> PropertyTable::listed(std::string_view names) {
  std::vector<Property*> list;
  for (const std::string_view name : split(names, " ")) {
    if (!name.empty()) list.push_back(&properties_[indexOf(name)]);
  }
  return list;
}

void PropertyTable::relate() {
  for (Property& property : properties_) {
    for (Property* longhand : listed(fact("longhands", property.name))) {
      addOnce(property.longhands, longhand);
      addOnce(longhand->shorthands, &property);
      makeRelatives(property, *longhand);
    }
    for (const std::string_view kind : {"resets", "alias"}) {
      for (Property* other : listed(fact(kind, property.name))) makeRelatives(property, *other);
    }
  }
  // Sorted, since the order of a hash table differs between libraries.
  std::vector<std::string_view> groups;
  for (const auto& [name, entry] : grammar_.catalog().entries) {
    if (name.starts_with("related/")) groups.emplace_back(entry.syntax);
  }
  std::ranges::sort(groups);
  for (const std::string_view group : groups) {
    const std::vector<Property*> members = listed(group);
    for (Property* one : members) {
      for (Property* other : members) makeRelatives(*one, *other);
    }
  }
}

PropertyTable::Traits PropertyTable::ownTraits(const grammar::Node& node) const {
  if (node.kind == kReference) return ofDefinitions_[node.target];
  if (node.kind == kNumeric && node.allowsMath) return bit(Trait::kNumeric);
  const bool isList =
      node.separator == grammar::Separator::kComma && node.max == grammar::kInfinity;
  return isList ? bit(Trait::kList) : 0;
}

void PropertyTable::spreadTraits() {
  ofDefinitions_.resize(grammar_.definitions().size());
  for (const auto& [type, trait] : kTraitsOfTypes) {
    ofDefinitions_[grammar_.find(type) - grammar_.definitions().data()] = bit(trait);
  }
  const grammar::Arena& nodes = grammar_.nodes();
  reached_.resize(nodes.size());
  // Traits are only gained, so this settles. The numbers in a colour or an image do not count.
  for (bool changed = true; changed;) {
    changed = false;
    for (grammar::NodeId id = 0; id < nodes.size(); ++id) {
      const grammar::Node& node = nodes[id];
      Traits traits = ownTraits(node);
      if (node.kind == kReference && traits == 0) {
        traits = reached_[grammar_.definition(node).derivedSingle()];
      }
      for (const grammar::Edge& edge : nodes.edges(node)) {
        if (nodes[edge.child].weight > kRare) traits |= reached_[edge.child];
      }
      changed |= std::exchange(reached_[id], traits) != traits;
    }
  }
}

}  // namespace fuzzer
