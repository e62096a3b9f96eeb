#include "engine/sanitize/tree.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/sanitize/escape.h"

namespace fuzzer::sanitize {
namespace {

// Less the `html` and `body` that are open around any fragment.
constexpr uint32_t kDepthCap = kBrowserDepthCap - 2;
constexpr size_t kOutlineBytes = 4000;
constexpr uint32_t kOutlineIndents = 16;

constexpr std::string_view kVoidTags =
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source "
    "track wbr";
constexpr std::string_view kUnescapedTags =
    "iframe noembed noframes noscript plaintext script style xmp";

bool isHtmlOneOf(const Node& node, std::string_view names) {
  return node.kind == NodeKind::kHtml && isOneOf(node.text, names);
}

void appendStartTag(std::string& out, const Node& node) {
  out.append("<").append(node.text);
  for (const auto& [name, value] : node.attributes) {
    out.append(" ").append(name).append("=\"");
    appendEscaped(out, value);
    out += '"';
  }
  out += '>';
}

}  // namespace

bool Node::mayBeImplied() const {
  return attributes.empty() && (isHtml("tbody") || isHtml("tr") || isHtml("colgroup"));
}

const Attribute* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

std::string Node::title() const {
  if (!isElement()) return kind == NodeKind::kText ? "#text" : "#comment";
  if (kind == NodeKind::kHtml) return std::string(text);
  return cat(kind == NodeKind::kSvg ? "svg " : "math ", text);
}

Tree::Tree(std::string flat)
    : flat_(contains(flat, "\r") ? withUnixNewlines(flat) : std::move(flat)) {
  // Nodes point at attributes, so those must never move.
  const auto records = static_cast<size_t>(std::ranges::count(flat_, '\0'));
  attributes_.reserve(records);
  nodes_.reserve(records);
  uint32_t depth = 0;
  uint32_t templateDepth = 0;  // Of the outermost template's content, or zero outside of any.
  for (size_t at = 0, end = 0; (end = flat_.find('\0', at)) != std::string::npos; at = end + 1) {
    if (end == at) continue;
    const char letter = flat_[at];
    const std::span<char> bytes(flat_.data() + at + 1, end - at - 1);
    const std::string_view text(bytes.data(), bytes.size());
    if (letter == 'h' || letter == 's' || letter == 'm') {
      std::ranges::transform(bytes, bytes.begin(), toLower);
      nodes_.push_back({NodeKind{letter}, text, depth, templateDepth != 0});
      depth_ = std::max(depth_, ++depth);
      if (templateDepth == 0 && nodes_.back().isHtml("template")) templateDepth = depth;
    } else if (letter == 'a' && !nodes_.empty()) {
      std::ranges::transform(bytes, bytes.begin(), toLower);
      const size_t earlier = nodes_.back().attributes.size();
      attributes_.push_back({text, {}});
      nodes_.back().attributes = std::span(attributes_).last(earlier + 1);
    } else if (letter == 'v' && !attributes_.empty()) {
      attributes_.back().value = text;
    } else if (letter == 't' || letter == 'c') {
      nodes_.push_back({NodeKind{letter}, text, depth, templateDepth != 0});
    } else if (letter == '/' && depth > 0) {
      if (depth == templateDepth) templateDepth = 0;
      --depth;
    }
  }
}

bool Tree::reachesDepthCap() const { return depth_ >= kDepthCap; }

std::string Tree::markup() const {
  std::string out;
  out.reserve(flat_.size() * 2);
  std::vector<const Node*> open;
  const auto closeTo = [&](size_t depth) {
    for (; open.size() > depth; open.pop_back()) {
      if (!isHtmlOneOf(*open.back(), kVoidTags)) out.append("</").append(open.back()->text) += '>';
    }
  };
  for (const Node& node : nodes_) {
    closeTo(node.depth);
    if (node.isElement()) {
      appendStartTag(out, node);
      open.push_back(&node);
    } else if (node.kind == NodeKind::kComment) {
      out.append("<!--").append(node.text).append("-->");
    } else if (!open.empty() && isHtmlOneOf(*open.back(), kUnescapedTags)) {
      out += node.text;
    } else {
      appendEscaped(out, node.text);
    }
  }
  closeTo(0);
  return out;
}

// In HTML alone, an element changes the tokenizer's state alike wherever it is, so the same tags
// are read again. Only these make a parser ignore some start tags and obey others.
bool Tree::mayMutate() const {
  return std::ranges::any_of(nodes_, [](const Node& node) {
    return node.kind == NodeKind::kSvg || node.kind == NodeKind::kMathml || node.isHtml("select") ||
           node.isHtml("template");
  });
}

std::string Tree::outline() const {
  std::string out;
  for (const Node& node : nodes_) {
    if (out.size() > kOutlineBytes) break;
    const std::string indent(size_t{2} * std::min(node.depth, kOutlineIndents), ' ');
    out += node.isElement() ? cat(indent, '<', node.title(), ">\n")
                            : cat(indent, node.title(), " \"", node.text, "\"\n");
    for (const auto& [name, value] : node.attributes)
      out += cat(indent, "  ", name, "=\"", value, "\"\n");
  }
  return abridged(trimEnd(out), kOutlineBytes);
}

}  // namespace fuzzer::sanitize
