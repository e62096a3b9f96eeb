#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/base/random.h"
#include "engine/generate/css_writer.h"
#include "engine/generate/provenance.h"
#include "engine/grammar/grammar.h"

namespace fuzzer {

class Deriver;

// Steers a derivation: it sees each node first, and may write it in the Deriver's place.
class Director {
 public:
  virtual ~Director() = default;
  virtual bool takeOver(const grammar::Node& node, Deriver& deriver) = 0;
};

// Makes random text that a grammar allows. One Deriver serves one case.
class Deriver {
 public:
  struct Options {
    // Past this many bytes, whatever is open is finished briefly.
    size_t budget = 0;
    // What a property is given, in terms of <own-value>. Without it, just that.
    grammar::NodeId declaredValue = grammar::kNoNode;
    Director* director = nullptr;
    // Unless it is zero, picks half of the grammar's choices to avoid, so that rare ones come up.
    uint64_t swarm = 0;
  };

  Deriver(const grammar::Grammar& grammar, Options options, Random& random, CssWriter& out,
          Provenance& provenance)
      : grammar_(grammar),
        nodes_(grammar.nodes()),
        options_(options),
        random_(random),
        out_(out),
        provenance_(provenance) {}

  void derive(grammar::NodeId id);
  // The index of one child of a node that offers a choice.
  size_t pickByWeight(const grammar::Node& node);
  CssWriter& out() { return out_; }

 private:
  using Node = grammar::Node;
  using NodeId = grammar::NodeId;

  // What <contents>, <own-value> and <operand> mean at this point.
  struct Context {
    NodeId item = grammar::kNoNode;
    NodeId needs = grammar::kNoNode;
    NodeId ownValue = grammar::kNoNode;
    uint32_t operand = 0;
    bool operandAllowsPercentage = false;
  };

  bool isShortOfRoom() const;
  bool wantsMore(const Node& part, size_t percent);
  size_t choose(const Node& node);
  void record(const grammar::Definition& definition);

  void deriveNode(const Node& node);
  void deriveReference(const grammar::Definition& definition);
  void deriveDeclaration(const grammar::Definition& definition);
  void deriveContents();
  void deriveBracketed(std::string_view brackets, NodeId inside);
  void deriveGlued(NodeId part, size_t start);
  void deriveUnordered(const Node& node);
  void deriveRepeat(const Node& node);
  void deriveNonEmpty(NodeId id);
  void deriveNumeric(const Node& node);
  void deriveMath(const Node& numeric);

  const grammar::Grammar& grammar_;
  const grammar::Arena& nodes_;
  Options options_;
  Random& random_;
  CssWriter& out_;
  Provenance& provenance_;
  Context context_;
  size_t depth_ = 0;
  size_t mustGrowPast_ = SIZE_MAX;  // While the text has this size, it is too early to be brief.
};

}  // namespace fuzzer
