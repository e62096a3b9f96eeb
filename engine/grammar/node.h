// The parsed form of the value definition syntax, https://drafts.csswg.org/css-values-4/#value-defs
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace fuzzer::grammar {

using NodeId = uint32_t;
inline constexpr NodeId kNoNode = UINT32_MAX;

// The weight of an ordinary alternative. Weights are whole numbers so that every machine agrees.
inline constexpr uint32_t kUnitWeight = 100;
inline constexpr uint32_t kUnweighted = UINT32_MAX;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
// The most parts that `&&` or `||` may join, so that a set of them fits in a word.
inline constexpr size_t kMaxUnorderedParts = 32;

enum class NodeKind : uint8_t {
  kKeyword,        // `auto`, `@media`: `text`, in any letter case.
  kLiteral,        // `'+'`, `/`: `text`. In samples it may be any run of tokens.
  kPunctuation,    // A bare `:` or `;`: `text`.
  kSoftComma,      // Left out wherever it would separate nothing.
  kRequiredSpace,  // `_`: whitespace is required here.
  kNumeric,        // `<length [0,∞]>`: quantity number `target`, from `min` to `max`.
  kReference,      // `<color>`, `<'width'>`: definition number `target`.
  kDeclaration,    // `<'width':>`: the name, a colon and the value of definition number `target`.
  kContents,       // `<contents>`: the items that the enclosing rule holds.
  kOwnValue,       // `<own-value>`: a value of the property being declared.
  kOperand,        // `<operand>`: a value of the type that the enclosing math function takes.
  kCall,           // Two children: the name and the arguments.
  kBlock,          // One child, between the two brackets of `text`.
  kSequence,       // `a b`
  kGlued,          // `a ~ b`: a sequence with no whitespace between its parts.
  kAllOf,          // `a && b`
  kAnyOf,          // `a || b`
  kOneOf,          // `a | b`
  kRepeat,         // One child, from `min` to `max` times.
  kNonEmpty,       // `[ a? b? ]!`
};

enum class Separator : uint8_t { kSpace, kComma, kGlue };

struct Node {
  NodeKind kind{};
  Separator separator{};          // Of a repeat.
  bool allowsPercentage = false;  // `<length-percentage>`
  bool allowsMath = false;        // `<length>`, unlike `<length-token>`.
  uint32_t weight = kUnweighted;  // How readily it is derived. Grammar gives every node one.
  uint32_t cost = 0;              // About the size in bytes of its smallest derivation.
  uint32_t target = 0;
  uint32_t firstEdge = 0;
  uint32_t edgeCount = 0;
  std::string_view text;
  double min = -kInfinity;
  double max = kInfinity;
};

struct Edge {
  NodeId child = kNoNode;
  uint32_t weightSoFar = 0;  // Of this child and those before it.
};

// Holds nodes and the edges between them. A node always comes after its children.
class Arena {
 public:
  NodeId add(Node node, std::span<const NodeId> children = {}) {
    node.firstEdge = static_cast<uint32_t>(edges_.size());
    node.edgeCount = static_cast<uint32_t>(children.size());
    for (const NodeId child : children) edges_.push_back({child});
    nodes_.push_back(node);
    return size() - 1;
  }

  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  Node& operator[](NodeId id) { return nodes_[id]; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }

  std::span<Edge> edges(const Node& node) {
    return std::span(edges_).subspan(node.firstEdge, node.edgeCount);
  }
  std::span<const Edge> edges(const Node& node) const {
    return std::span(edges_).subspan(node.firstEdge, node.edgeCount);
  }
  NodeId child(const Node& node, size_t index = 0) const { return edges(node)[index].child; }

 private:
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
};

}  // namespace fuzzer::grammar
