#include "engine/sanitize/rules.h"

#include "engine/base/text.h"

namespace fuzzer::sanitize {
namespace {

// A bug that lets one element through mostly lets any through.
constexpr std::string_view kElementSymptom = "lets a refused element through";

constexpr Fault kActiveElement = {
    Charge::kBreaksPolicy, kElementSymptom,
    "The output has an element that the policy refuses, and that can run script, embed a document "
    "or change how the page is read."};
constexpr Fault kElement = {Charge::kBreaksPolicy, kElementSymptom,
                            "The output has an element that the policy does not list."};
constexpr Fault kNamespace = {
    Charge::kBreaksPolicy, kElementSymptom,
    "The output has an element of SVG or MathML, though the policy turns that language off."};
constexpr Fault kHandler = {Charge::kBreaksPolicy, "lets an event handler through",
                            "The output has an event handler that the policy does not list."};
constexpr Fault kAttribute = {
    Charge::kBreaksPolicy, "lets a refused attribute through",
    "The output has an attribute that the policy does not list for its element."};
constexpr Fault kComment = {Charge::kBreaksPolicy, "lets a comment through",
                            "The output has a comment, though the policy allows none."};

constexpr std::string_view kActiveTags =
    "animate animatecolor animatemotion animatetransform base basefont embed frame iframe link "
    "meta noembed noframes noscript object plaintext script set style template title xmp";

// HTML reads the start tag `image` as `img`.
bool mayBeImage(const Node& node, const PolicyView& policy) {
  return node.isHtml("img") && policy.listsTag("image");
}

}  // namespace

const Fault* Rules::faultOf(const Node& node) const {
  if (node.kind == NodeKind::kText) return nullptr;
  if (node.kind == NodeKind::kComment) return policy.comments ? nullptr : &kComment;
  const bool isListed =
      policy.listsTag(node.text) || node.mayBeImplied() || mayBeImage(node, policy) ||
      (allowances.allowsTbodyWithTable && node.text == "tbody" && policy.listsTag("table"));
  if (!isListed) return isOneOf(node.text, kActiveTags) ? &kActiveElement : &kElement;
  const bool isOff = (node.kind == NodeKind::kSvg && !policy.svg) ||
                     (node.kind == NodeKind::kMathml && !policy.mathml);
  return isOff ? &kNamespace : nullptr;
}

const Fault* Rules::faultOf(const Node& element, const Attribute& attribute) const {
  const std::string_view name = attribute.name;
  const std::string_view tag = allowances.hasOneAttributeList ? "" : element.text;
  if (policy.listsAttribute(tag, name)) return nullptr;
  if (mayBeImage(element, policy) && policy.listsAttribute("image", name)) return nullptr;
  if (allowances.goesByLocalNames && element.kind != NodeKind::kHtml &&
      policy.listsAttribute(tag, name.substr(name.find(':') + 1))) {
    return nullptr;
  }
  return name.starts_with("on") ? &kHandler : &kAttribute;
}

void findPolicyBreaches(const Tree& tree, const Rules& rules, std::vector<Breach>& breaches) {
  for (const Node& node : tree.nodes()) {
    if (const Fault* fault = rules.faultOf(node)) {
      breaches.push_back({fault, &node});
      continue;
    }
    for (const Attribute& attribute : node.attributes) {
      if (const Fault* fault = rules.faultOf(node, attribute))
        breaches.push_back({fault, &node, &attribute});
    }
  }
}

}  // namespace fuzzer::sanitize
