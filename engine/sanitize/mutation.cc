#include "engine/sanitize/mutation.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "engine/base/text.h"

namespace fuzzer::sanitize {
namespace {

constexpr Fault kNewElement = {
    Charge::kMutates, "lets a new element appear on re-parsing",
    "Parsed again, the output has an element that was not in the tree before."};
constexpr Fault kNewAttribute = {Charge::kMutates, "lets a new attribute appear on re-parsing",
                                 "Parsed again, the output has an attribute, or a value of one, "
                                 "that was not in the tree before."};
constexpr Fault kNewNamespace = {
    Charge::kMutates, "lets an element change its namespace on re-parsing",
    "Parsed again, an element of the output is in another namespace, where other rules apply."};
constexpr Fault kEscape = {
    Charge::kMutates, "lets refused content out of a template on re-parsing",
    "Parsed again, content that the policy refuses is no longer inside of its inert template."};
constexpr Fault kOtherStructure = {
    Charge::kMutates, "lets the tree change on re-parsing",
    "Parsed again, the output has nothing new, but nodes are lost or have moved."};
constexpr Fault kOtherText = {
    Charge::kMutates, "lets text change on re-parsing",
    "Parsed again, the output has the same elements, but other text or comments."};

// An element's name, an attribute's name and value (both empty for the element itself), and the
// element's namespace.
using Fact = std::tuple<std::string_view, std::string_view, std::string_view, NodeKind>;

Fact factOf(const Node& element, const Attribute* attribute) {
  if (attribute == nullptr) return {element.text, "", "", element.kind};
  return {element.text, attribute->name, attribute->value, element.kind};
}

class Facts {
 public:
  explicit Facts(const Tree& tree) : Facts(tree, [](const Node&) { return true; }) {}

  template <class Filter>
  Facts(const Tree& tree, Filter counts) {
    for (const Node& node : tree.nodes()) {
      if (!node.isElement() || !counts(node)) continue;
      facts_.push_back(factOf(node, nullptr));
      for (const Attribute& attribute : node.attributes) facts_.push_back(factOf(node, &attribute));
    }
    std::ranges::sort(facts_);
  }

  bool has(const Fact& fact) const { return std::ranges::binary_search(facts_, fact); }

  bool hasInAnyNamespace(Fact fact) const {
    // HTML reads the start tag `image` as `img`.
    if (std::get<0>(fact) == "img") {
      Fact image = fact;
      std::get<0>(image) = "image";
      std::get<NodeKind>(image) = NodeKind::kSvg;
      if (has(image)) return true;
    }
    return std::ranges::any_of(std::array{NodeKind::kHtml, NodeKind::kSvg, NodeKind::kMathml},
                               [&](NodeKind kind) {
                                 std::get<NodeKind>(fact) = kind;
                                 return has(fact);
                               });
  }

 private:
  std::vector<Fact> facts_;
};

// A stray end tag makes an empty `p` or `br`.
bool isMadeUp(const Node& node) {
  return node.mayBeImplied() ||
         (node.attributes.empty() && (node.isHtml("p") || node.isHtml("br")));
}

struct Digest {
  std::string elements;
  std::string everything;
};

Digest digestOf(const Tree& tree) {
  Digest digest;
  const Node* last = nullptr;
  for (const Node& node : tree.nodes()) {
    std::string_view text = node.text;
    const bool isText = node.kind == NodeKind::kText;
    if (isText && last != nullptr && last->depth < node.depth &&
        isOneOf(last->text, "listing pre textarea")) {
      text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
    }
    if (isText && text.empty()) continue;
    const size_t start = digest.everything.size();
    if (!isText || last == nullptr || last->kind != node.kind || last->depth != node.depth)
      digest.everything += cat('\0', node.depth, static_cast<char>(node.kind));
    digest.everything += text;
    for (const auto& [name, value] : node.attributes)
      digest.everything += cat('\0', 'a', name, '\0', value);
    if (node.isElement()) digest.elements.append(digest.everything, start);
    last = &node;
  }
  return digest;
}

}  // namespace

std::optional<Breach> findNovelty(const Tree& before, const Tree& after) {
  const Facts known(before);
  std::optional<Breach> newAttribute;
  std::optional<Breach> newNamespace;
  for (const Node& node : after.nodes()) {
    if (!node.isElement() || isMadeUp(node)) continue;
    const auto isNew = [&](const Attribute* attribute) {
      const Fact fact = factOf(node, attribute);
      if (known.has(fact)) return false;
      if (!known.hasInAnyNamespace(fact)) return true;
      if (!newNamespace) newNamespace = {&kNewNamespace, &node};
      return false;
    };
    if (isNew(nullptr)) return Breach{&kNewElement, &node};
    for (const Attribute& attribute : node.attributes) {
      if (!newAttribute && isNew(&attribute)) newAttribute = {&kNewAttribute, &node, &attribute};
    }
  }
  return newAttribute ? newAttribute : newNamespace;
}

std::optional<Breach> findRefusedNovelty(const Tree& before, std::span<const Breach> breaches) {
  if (breaches.empty()) return std::nullopt;
  const Facts known(before);
  for (const auto& [fault, node, attribute] : breaches) {
    if (!node->isElement() || known.has(factOf(*node, attribute))) continue;
    if (!known.has(factOf(*node, nullptr))) return Breach{&kNewElement, node};
    return Breach{&kNewAttribute, node, attribute};
  }
  return std::nullopt;
}

std::optional<Breach> findEscape(const Tree& before, std::span<const Breach> breaches) {
  if (breaches.empty()) return std::nullopt;
  const Facts inert(before, [](const Node& node) { return node.isInTemplate; });
  const Facts live(before, [](const Node& node) { return !node.isInTemplate; });
  for (const auto& [fault, node, attribute] : breaches) {
    const Fact fact = factOf(*node, attribute);
    if (!node->isInTemplate && inert.has(fact) && !live.has(fact))
      return Breach{&kEscape, node, attribute};
  }
  return std::nullopt;
}

std::optional<Breach> findDifference(const Tree& before, const Tree& after) {
  const Digest first = digestOf(before);
  const Digest second = digestOf(after);
  if (first.everything == second.everything) return std::nullopt;
  return Breach{first.elements == second.elements ? &kOtherText : &kOtherStructure};
}

}  // namespace fuzzer::sanitize
