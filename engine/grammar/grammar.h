// The grammar of CSS, parsed and linked: every reference leads to a definition.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/grammar/catalog.h"
#include "engine/grammar/node.h"

namespace fuzzer::grammar {

// A named piece of grammar: a type, function, property, descriptor, at-rule or pseudo selector.
struct Definition {
  std::string_view name;  // As between angle brackets: "color", "'width'", "@page/size", ":is()".
  const Entry* entry = nullptr;
  NodeId syntax = kNoNode;  // What is valid. None for a primitive, which only code can recognise.
  NodeId single = kNoNode;  // What a reference to it means: `syntax`, less a property's outer `#`.
  NodeId sample = kNoNode;  // If present, it is derived in place of those two.
  NodeId holds = kNoNode;   // A rule without it holds what the enclosing block does.
  NodeId needs = kNoNode;
  NodeId excludes = kNoNode;
  NodeId forbids = kNoNode;
  NodeId binds = kNoNode;
  uint32_t boundAs = 0;  // A quantity's number.
  // Slugs and tags. Within a grammar, equal ones are the same in memory.
  std::vector<std::string_view> specs;
  std::vector<std::string_view> tags;

  bool isProperty() const { return name.starts_with('\''); }
  // What a declaration of this property or descriptor starts with.
  std::string_view declaredName() const {
    return isProperty() ? name.substr(1, name.size() - 2) : name.substr(name.find('/') + 1);
  }
  NodeId derivedWhole() const { return sample != kNoNode ? sample : syntax; }
  NodeId derivedSingle() const { return sample != kNoNode ? sample : single; }
};

struct MathFunction {
  // In place of a quantity's number.
  static constexpr uint32_t kSame = UINT32_MAX;
  static constexpr uint32_t kAny = UINT32_MAX - 1;

  NodeId call = kNoNode;
  uint32_t argument = kSame;
  uint32_t result = kSame;
};

class Grammar {
 public:
  // Links all that the supplement defines and all that this refers to. Throws an Error that names
  // the definition if one is malformed, refers to nothing, or has no finite derivation.
  explicit Grammar(Catalog catalog);
  // Nodes point into the catalog.
  Grammar(const Grammar&) = delete;
  Grammar& operator=(const Grammar&) = delete;

  // Adds a piece of syntax that has no name, and throws as the constructor does. References to
  // nodes and definitions do not survive the call; their numbers do.
  NodeId compile(std::string_view syntax);

  const Catalog& catalog() const { return catalog_; }
  const Arena& nodes() const { return nodes_; }
  const Definition& definition(const Node& node) const { return definitions_[node.target]; }
  const std::vector<Definition>& definitions() const { return definitions_; }
  // Null if there is no such definition, or nothing refers to it.
  const Definition* find(std::string_view name) const;
  // Throws an Error if there is no such quantity.
  uint32_t quantityNamed(std::string_view name) const;
  const std::vector<Quantity>& quantities() const { return catalog_.quantities; }
  const std::vector<MathFunction>& mathFunctions() const { return mathFunctions_; }

 private:
  NodeId parse(std::string_view syntax);
  Node resolve(std::string_view name, std::string_view arguments);
  uint32_t definitionNamed(std::string_view name);
  uint32_t instantiate(std::string_view name, std::string_view arguments);
  uint32_t mathType(std::string_view name) const;
  void link();
  void parseDefinition(size_t index);
  NodeId withoutOuterList(NodeId id);
  uint32_t inheritedWeight(const Node& node) const;
  uint32_t costOf(const Node& node) const;
  void measure(NodeId first);

  Catalog catalog_;
  std::deque<std::string> unnamedSyntaxes_;
  std::unordered_set<std::string_view> labels_;
  Arena nodes_;
  std::vector<Definition> definitions_;
  std::unordered_map<std::string_view, uint32_t> definitionsByName_;
  std::vector<MathFunction> mathFunctions_;
  size_t linkedDefinitions_ = 0;
  NodeId linkedNodes_ = 0;
  uint32_t instances_ = 0;  // Of patterns.
};

}  // namespace fuzzer::grammar
