// The one form in which every parser gives a tree of HTML.
//
// It is a run of records in document order. Each is a letter, a text, and a zero byte, which no
// parser leaves in a tree.
//   h, s, m  An element of HTML, SVG or MathML begins; its local name.
//   a, v     An attribute of that element: its qualified name, then its value.
//   t, c     Text, or a comment.
//   /        The innermost open element ends.
// The content of a `template` counts as its children.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer::sanitize {

// Browsers stop nesting elements at this depth.
inline constexpr uint32_t kBrowserDepthCap = 512;

enum class NodeKind : char {
  kHtml = 'h',
  kSvg = 's',
  kMathml = 'm',
  kText = 't',
  kComment = 'c',
};

struct Attribute {
  std::string_view name;  // In lower case.
  std::string_view value;
};

struct Node {
  NodeKind kind = NodeKind::kText;
  std::string_view text;  // An element's name, in lower case.
  uint32_t depth = 0;     // How many elements are around it.
  bool isInTemplate = false;
  std::span<const Attribute> attributes;

  bool isElement() const { return kind != NodeKind::kText && kind != NodeKind::kComment; }
  bool isHtml(std::string_view name) const { return kind == NodeKind::kHtml && text == name; }
  // Whether a parser may have made it up, as it does a table's body.
  bool mayBeImplied() const;
  // Null if it has none of that name.
  const Attribute* find(std::string_view name) const;
  // Such as "p" or "svg a".
  std::string title() const;
};

class Tree {
 public:
  // Takes any text. Line endings become LF, as they would on parsing.
  explicit Tree(std::string flat);
  // The nodes point into the tree.
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  const std::vector<Node>& nodes() const { return nodes_; }
  bool isIdenticalTo(const Tree& other) const { return flat_ == other.flat_; }
  // Browsers put what is nested deeper than their cap elsewhere. Our parsers do not.
  bool reachesDepthCap() const;
  // As `innerHTML` gives it, with scripting on.
  std::string markup() const;
  // False if `markup` is sure to parse into no element or attribute that is not here.
  bool mayMutate() const;
  // A line for each node and attribute, for people. A large tree is cut short.
  std::string outline() const;

 private:
  std::string flat_;
  std::vector<Node> nodes_;
  std::vector<Attribute> attributes_;
  uint32_t depth_ = 0;
};

}  // namespace fuzzer::sanitize
