// The grammar, with what the matcher works out about it once.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/grammar/grammar.h"
#include "engine/referee/checks.h"
#include "engine/referee/numeric_type.h"
#include "engine/referee/terms.h"

namespace fuzzer::referee {

using grammar::Definition;
using grammar::kNoNode;
using grammar::Node;
using grammar::NodeId;

// The definitions that code recognises.
enum class Primitive : uint8_t {
  kNone,
  kToken,  // Any one token of a kind.
  kDashedIdent,
  kHexColor,
  kZero,
  kUnicodeRange,
  kAnPlusB,
  kAnyValue,
  kForgivenItems,
  kDeclarationValue,
  kSubstitutedValue,
  kSum,
  kNumberSum,
  kLengthSum,
};

// How a definition is matched.
struct Traits {
  Primitive primitive = Primitive::kNone;
  css::TokenKind token{};  // For Primitive::kToken.
  bool isPlain = true;     // It means its syntax and no more.
  uint32_t notability = 0;
  const Check* check = nullptr;
};

// How the matches of a node can start.
struct Opening {
  std::bitset<kCues> cues;
  bool canBeEmpty = false;
  bool isKnown = false;
  uint16_t table = 0;  // For a wide choice, its number among them, from 1.

  bool admits(const Term& term) const { return cues[term.nameCue] || cues[cueOf(term.kind)]; }
};

// The pieces of grammar that the referee asks for by name.
struct Landmarks {
  NodeId stylesheet;
  NodeId declaredValue;
  NodeId substitutionCall;  // Whatever has the name of a substitution function.
  NodeId substitutionFunction;
  NodeId calcKeyword;
  NodeId cssWideKeyword;
  NodeId registeredSyntax;
  NodeId elementDependentCall;
};

// A data type that the syntax string of @property may name: alone, with `+`, and with `#`.
struct SyntaxType {
  std::string_view name;
  NodeId one;
  NodeId spaced;
  NodeId listed;
};

class Rulebook {
 public:
  // Throws an Error if the grammar is broken, or needs a primitive or check that code lacks.
  explicit Rulebook(grammar::Catalog catalog);

  const grammar::Grammar& grammar() const { return grammar_; }
  const Landmarks& landmarks() const { return landmarks_; }
  const std::vector<SyntaxType>& syntaxTypes() const { return syntaxTypes_; }
  const Traits& traits(const Node& reference) const { return traits_[reference.target]; }
  const Opening& opening(NodeId id) const { return openings_[id]; }
  // The alternatives of a wide choice that can start with a cue.
  std::span<const NodeId> alternatives(const Opening& choice, Cue cue) const {
    const auto& starts = tables_[choice.table - 1];
    return {alternatives_.data() + starts[cue], alternatives_.data() + starts[cue + 1]};
  }

  const NumericType& typeOf(uint32_t quantity) const { return types_[quantity]; }
  std::optional<uint32_t> quantityOfUnit(std::string_view unit) const;
  uint32_t integer() const { return integer_; }
  uint32_t length() const { return length_; }
  uint32_t percentage() const { return percentage_; }

 private:
  void compileSyntaxTypes();
  void typeQuantities();
  void surveyFrom(std::vector<NodeId> pending);
  const Opening& survey(NodeId id);
  Opening openingOf(const Node& node);
  Opening openingOfSequence(const Node& node);
  Opening openingOfReference(const Node& node);
  void tabulate(NodeId choice);

  grammar::Grammar grammar_;
  Landmarks landmarks_;
  uint32_t integer_;
  uint32_t length_;
  uint32_t percentage_;
  std::vector<SyntaxType> syntaxTypes_;
  std::vector<NumericType> types_;  // By quantity.
  std::vector<Traits> traits_;      // By definition.
  std::vector<Opening> openings_;   // By node.
  // For each wide choice and cue, where its run of `alternatives_` starts.
  std::vector<std::array<uint32_t, kCues + 1>> tables_;
  std::vector<NodeId> alternatives_;
};

}  // namespace fuzzer::referee
