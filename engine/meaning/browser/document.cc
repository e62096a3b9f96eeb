#include "engine/meaning/browser/document.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/meaning/browser/pseudo.h"
#include "engine/meaning/browser/witnesses.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::kNone;

bool isSibling(const Step& step) { return step.combinator == '+' || step.combinator == '~'; }

Step rootStep() { return {.tag = "html", .attributes = {{cat(kStatePrefix, "root"), ""}}}; }

// An element that rules are unlikely to match.
Step filler() { return {.tag = "x-other"}; }

std::string tagOf(const Step& step) {
  if (step.tag.empty()) return "x-any";
  return step.space ? step.tag : lowercase(step.tag);
}

std::map<std::string, std::string> attributesOf(const Step& step) {
  auto attributes = step.attributes;
  if (!step.classes.empty()) attributes["class"] = join(step.classes, " ");
  return attributes;
}

}  // namespace

uint32_t Document::create(uint32_t parent, Step step) {
  if (parent != kNone) ++elements_[parent].children;
  step.relatives.clear();
  elements_.push_back({parent, std::move(step), top_});
  return static_cast<uint32_t>(elements_.size() - 1);
}

uint32_t Document::add(const Chain& chain) {
  const std::string outermost = tagOf(chain[0]);
  const bool hasOwnRoot = outermost == "html" || outermost == "body";
  if (!hasOwnRoot && sharedBody_ == kNone) {
    sharedBody_ = create(create(kNone, rootStep()), {.tag = "body"});
  }
  top_ = static_cast<uint32_t>(elements_.size());
  if (!hasOwnRoot) return place(chain, 0, create(sharedBody_, filler()));
  if (outermost == "body") return place(chain, 0, create(kNone, rootStep()));
  Chain rooted = chain;
  rooted[0].attributes.merge(rootStep().attributes);
  rooted[0].position = rooted[0].positionFromEnd = 1;
  return place(rooted, 0, create(kNone, filler()));
}

// Puts the steps from `first` on under `parent`, and returns the last.
uint32_t Document::place(const Chain& chain, size_t first, uint32_t parent) {
  size_t last = first;
  while (last + 1 < chain.size() && isSibling(chain[last + 1])) ++last;
  const auto pad = [&](const Step& step, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) create(parent, step.hasLikeSiblings ? step : filler());
  };
  uint32_t element = kNone;
  uint32_t wanted = 0;  // How many children the parent should end with.
  const Step* counted = &chain[last];
  for (size_t at = first; at <= last; ++at) {
    const Step& step = chain[at];
    const uint32_t earlier = elements_[parent].children;
    if (step.position > 0) {
      pad(step, step.position - std::min(step.position, earlier + 1));
    } else if (at == first ? isCrowded_ && chain[last].position == 0 : step.combinator == '~') {
      create(parent, filler());
    } else if (at == first && chain[last].position > last - first) {
      pad(chain[last], chain[last].position - static_cast<uint32_t>(last - first) - 1);
    }
    element = create(parent, step);
    if (step.positionFromEnd > 0) {
      wanted = elements_[parent].children + step.positionFromEnd - 1;
      counted = &step;
    }
    for (const Chain& relative : step.relatives) {
      if (relative[0].combinator == '~') create(parent, filler());
      if (isSibling(relative[0]))
        place(Chain(relative), 0, parent);
      else
        place(relative, 0, relative[0].combinator == '>' ? element : create(element, filler()));
    }
  }
  if (wanted > 0) {
    pad(*counted, wanted - std::min(wanted, elements_[parent].children));
  } else if (isCrowded_) {
    create(parent, filler());
  }
  if (last + 1 == chain.size()) return element;
  return place(chain, last + 1,
               chain[last + 1].combinator == '>' ? element : create(element, filler()));
}

Json Document::toJson() const {
  Json nodes = Json::array();
  for (const auto& [parent, step, top, children] : elements_) {
    const bool hasText = isCrowded_ && !step.isEmpty && children == 0;
    // These HTML elements have an inside of their own, and their children get no style.
    const bool hidesChildren =
        children > 0 && isOneOf(tagOf(step),
                                "input textarea select option optgroup details img video audio "
                                "progress meter object embed slot marquee");
    Json node =
        Json::array({parent == kNone ? -1 : static_cast<int64_t>(parent),
                     step.space.value_or(hidesChildren ? "http://www.w3.org/2000/svg" : "*"),
                     tagOf(step), hasText});
    for (const auto& [name, value] : attributesOf(step)) {
      node.push_back(name);
      node.push_back(value);
    }
    nodes.push_back(std::move(node));
  }
  return nodes;
}

uint32_t Document::endOfTree(uint32_t top) const {
  uint32_t end = top;
  while (end < elements_.size() && elements_[end].top == top) ++end;
  return end;
}

void Document::write(uint32_t element, std::string& out) const {
  const Element& own = elements_[element];
  out += '<' + tagOf(own.step);
  for (const auto& [name, value] : attributesOf(own.step)) {
    if (name == cat(kStatePrefix, "root")) continue;
    out += ' ' + name;
    if (value.empty()) continue;
    out += cat("=\"", replaceAll(replaceAll(value, "&", "&amp;"), "\"", "&quot;"), '"');
  }
  out += '>';
  for (uint32_t at = element + 1, end = endOfTree(own.top); at < end; ++at) {
    if (elements_[at].parent == element) write(at, out);
  }
  if (isCrowded_ && !own.step.isEmpty && own.children == 0) out += 'x';
  out += cat("</", tagOf(own.step), '>');
}

std::string Document::html(uint32_t element) const {
  if (elements_[element].step.attributes.contains(std::string(kRuleAttribute))) return "";
  const uint32_t top = elements_[element].top;
  const bool isOnlyWrapper =
      elements_[top].children == 1 && elements_[top].step.tag == filler().tag;
  std::string out;
  write(isOnlyWrapper ? top + 1 : top, out);
  return out;
}

std::string Document::describe(uint32_t element) const {
  const Step& step = elements_[element].step;
  const uint32_t parent = elements_[element].parent;
  if (const auto rule = step.attributes.find(std::string(kRuleAttribute));
      rule != step.attributes.end()) {
    const uint32_t outer = elements_[parent].parent;
    const bool isInner =
        outer != kNone && elements_[outer].step.attributes.contains(std::string(kRuleAttribute));
    return isInner ? cat(describe(outer), ' ', rule->second) : rule->second;
  }
  std::string text = step.tag.starts_with(kPseudoPrefix)
                         ? cat(describe(parent), "::", step.tag.substr(kPseudoPrefix.size()))
                         : tagOf(step);
  for (const std::string& name : step.classes) text += '.' + name;
  for (const auto& [name, value] : step.attributes) {
    if (name.starts_with(kStatePrefix))
      text += ':' + name.substr(kStatePrefix.size());
    else if (name == "id")
      text += '#' + value;
    else
      text += value.empty() ? cat('[', name, ']') : cat('[', name, "=\"", value, "\"]");
  }
  return text + step.pseudoElement;
}

std::vector<std::string> Document::statesAround(uint32_t element) const {
  std::set<std::string> states;
  const uint32_t top = elements_[element].top;
  for (uint32_t at = top, end = endOfTree(top); at < end; ++at) {
    for (const auto& [name, value] : elements_[at].step.attributes) {
      if (name.starts_with(kStatePrefix)) states.insert(':' + name.substr(kStatePrefix.size()));
    }
  }
  states.erase(":root");
  return {states.begin(), states.end()};
}

}  // namespace fuzzer::meaning::browser
