#include "engine/generate/deriver.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/generate/numbers.h"

namespace fuzzer {
namespace {

using grammar::Definition;
using grammar::Edge;
using grammar::kNoNode;
using grammar::kUnitWeight;
using grammar::MathFunction;
using grammar::Separator;
using enum grammar::NodeKind;

// Depths count nodes. Past the first, derivation turns brief; past the second, minimal.
constexpr size_t kBriefDepth = 60;
constexpr size_t kMinimalDepth = 120;
// A brief choice may cost this many bytes more than the cheapest, so that endings still vary.
constexpr uint32_t kSlack = 12;
constexpr int kBriefAttempts = 6;
constexpr int kSwarmAttempts = 12;

constexpr size_t kOptionalPercent = 42;
constexpr size_t kRepeatPercent = 28;
constexpr size_t kNextItemPercent = 50;
constexpr size_t kEmptyBlockPercent = 2;
constexpr size_t kMathPercent = 7;
constexpr size_t kPercentagePercent = 30;

}  // namespace

bool Deriver::isShortOfRoom() const {
  return out_.size() != mustGrowPast_ && (out_.size() > options_.budget || depth_ > kBriefDepth);
}

bool Deriver::wantsMore(const Node& part, size_t percent) {
  return !isShortOfRoom() && random_.below(size_t{100} * kUnitWeight) < percent * part.weight;
}

size_t Deriver::pickByWeight(const Node& node) {
  const auto edges = nodes_.edges(node);
  const size_t point = random_.below(edges.back().weightSoFar);
  return std::ranges::upper_bound(edges, point, {}, &Edge::weightSoFar) - edges.begin();
}

size_t Deriver::choose(const Node& node) {
  const auto edges = nodes_.edges(node);
  for (int attempt = 0; options_.swarm != 0 && attempt < kSwarmAttempts && !isShortOfRoom();
       ++attempt) {
    const size_t index = pickByWeight(node);
    if (Random(options_.swarm + edges[index].child).percent(50)) return index;
  }
  if (!isShortOfRoom()) return pickByWeight(node);
  for (int attempt = 0; attempt < kBriefAttempts && depth_ <= kMinimalDepth; ++attempt) {
    const size_t index = pickByWeight(node);
    if (nodes_[edges[index].child].cost <= node.cost + kSlack) return index;
  }
  const auto isCheapest = [&](const Edge& edge) {
    return nodes_[edge.child].cost == node.cost && nodes_[edge.child].weight > 0;
  };
  return std::ranges::find_if(edges, isCheapest) - edges.begin();
}

void Deriver::record(const Definition& definition) {
  provenance_.tags.addAll(definition.tags);
  provenance_.specs.addAll(definition.specs);
}

void Deriver::derive(NodeId id) {
  ++depth_;
  const Node& node = nodes_[id];
  if (options_.director == nullptr || !options_.director->takeOver(node, *this)) deriveNode(node);
  --depth_;
}

void Deriver::deriveNode(const Node& node) {
  switch (node.kind) {
    case kKeyword:
    case kLiteral:
      out_.word(node.text);
      break;
    case kPunctuation:
      node.text == ":" ? out_.colon() : out_.semicolon();
      break;
    case kSoftComma:
      out_.comma();
      break;
    case kRequiredSpace:
      out_.setGap(CssWriter::Gap::kSpace);
      break;
    case kNumeric:
      deriveNumeric(node);
      break;
    case kReference:
      deriveReference(grammar_.definition(node));
      break;
    case kDeclaration:
      deriveDeclaration(grammar_.definition(node));
      break;
    case kContents:
      deriveContents();
      break;
    case kOwnValue:
      if (context_.ownValue != kNoNode) deriveNonEmpty(context_.ownValue);
      break;
    case kOperand:
      deriveNumeric({.allowsPercentage = context_.operandAllowsPercentage,
                     .allowsMath = true,
                     .target = context_.operand});
      break;
    case kCall:
      derive(nodes_.child(node, 0));
      out_.setGap(CssWriter::Gap::kNone);
      deriveBracketed("()", nodes_.child(node, 1));
      break;
    case kBlock:
      deriveBracketed(node.text, nodes_.child(node));
      break;
    case kSequence:
      for (const Edge& edge : nodes_.edges(node)) derive(edge.child);
      break;
    case kGlued:
      for (const size_t start = out_.size(); const Edge& edge : nodes_.edges(node)) {
        deriveGlued(edge.child, start);
      }
      break;
    case kAllOf:
    case kAnyOf:
      deriveUnordered(node);
      break;
    case kOneOf:
      derive(nodes_.child(node, choose(node)));
      break;
    case kRepeat:
      deriveRepeat(node);
      break;
    case kNonEmpty:
      deriveNonEmpty(nodes_.child(node));
      break;
  }
}

void Deriver::deriveReference(const Definition& definition) {
  record(definition);
  const Context outer = context_;
  if (definition.holds != kNoNode) {
    context_.item = definition.holds;
    context_.needs = definition.needs;
  }
  derive(definition.derivedSingle());
  context_ = outer;
}

void Deriver::deriveDeclaration(const Definition& definition) {
  record(definition);
  out_.word(definition.declaredName());
  out_.colon();
  const NodeId outer = std::exchange(context_.ownValue, definition.derivedWhole());
  const bool hasOtherValues = definition.isProperty() && options_.declaredValue != kNoNode;
  deriveNonEmpty(hasOtherValues ? options_.declaredValue : context_.ownValue);
  context_.ownValue = outer;
  // A comma that ends the value separates nothing, even if `!important` follows.
  if (out_.pending().comma) out_.restore({CssWriter::Gap::kSpace});
}

void Deriver::deriveContents() {
  if (context_.needs != kNoNode) {
    derive(context_.needs);
  } else if (context_.item == kNoNode || depth_ > kMinimalDepth ||
             random_.percent(kEmptyBlockPercent)) {
    return;
  } else {
    derive(context_.item);
  }
  while (wantsMore(nodes_[context_.item], kNextItemPercent)) derive(context_.item);
}

void Deriver::deriveBracketed(std::string_view brackets, NodeId inside) {
  out_.open(brackets.front());
  derive(inside);
  out_.close(brackets.back());
}

// Derives a part that touches whatever has been written since `start`.
void Deriver::deriveGlued(NodeId part, size_t start) {
  const size_t before = out_.size();
  const CssWriter::Pending pending = out_.pending();
  if (before > start) out_.setGap(CssWriter::Gap::kNone);
  derive(part);
  if (out_.size() == before) out_.restore(pending);
}

void Deriver::deriveUnordered(const Node& node) {
  const auto edges = nodes_.edges(node);
  std::array<NodeId, grammar::kMaxUnorderedParts> parts{};
  size_t count = 0;
  const size_t certain = node.kind == kAnyOf ? choose(node) : 0;
  // About one more part, however many there are to pick from.
  const size_t percent = std::min(kOptionalPercent, 130 / edges.size());
  for (size_t index = 0; index < edges.size(); ++index) {
    const NodeId part = edges[index].child;
    if (node.kind == kAllOf || index == certain || wantsMore(nodes_[part], percent)) {
      parts[count++] = part;
    }
  }
  // People mostly keep to the order in the spec.
  const bool shuffled = random_.percent(50);
  for (size_t index = 0; index < count; ++index) {
    if (shuffled) std::swap(parts[index], parts[random_.between(index, count - 1)]);
    derive(parts[index]);
  }
}

void Deriver::deriveRepeat(const Node& node) {
  const NodeId part = nodes_.child(node);
  const size_t start = out_.size();
  for (uint32_t count = 0; count < node.max; ++count) {
    const size_t percent = count == 0 ? kOptionalPercent : kRepeatPercent;
    if (count >= node.min && !wantsMore(nodes_[part], percent)) break;
    if (count > 0 && node.separator == Separator::kComma) out_.comma();
    node.separator == Separator::kGlue ? deriveGlued(part, start) : derive(part);
  }
}

void Deriver::deriveNonEmpty(NodeId id) {
  // Enough that only a syntax that can give nothing but emptiness runs out of tries.
  constexpr int kTries = 1000;
  const size_t start = out_.size();
  const CssWriter::Pending pending = out_.pending();
  derive(id);
  for (int tried = 0; tried < kTries && out_.size() == start; ++tried) {
    out_.restore(pending);
    mustGrowPast_ = start;
    derive(id);
  }
}

void Deriver::deriveNumeric(const Node& node) {
  if (node.allowsMath && !grammar_.mathFunctions().empty() && !isShortOfRoom() &&
      random_.percent(kMathPercent)) {
    deriveMath(node);
  } else if (node.allowsPercentage && random_.percent(kPercentagePercent)) {
    static const grammar::Quantity kPercentage{"percentage", {"%"}};
    out_.word(numericToken(kPercentage, node.min, node.max, random_));
  } else {
    out_.word(numericToken(grammar_.quantities()[node.target], node.min, node.max, random_));
  }
}

// The range does not apply: the result of a math function is clamped, never invalid.
void Deriver::deriveMath(const Node& numeric) {
  const MathFunction* chosen = nullptr;
  size_t weightSoFar = 0;
  for (const MathFunction& function : grammar_.mathFunctions()) {
    if (function.result != MathFunction::kSame && function.result != numeric.target) continue;
    const size_t weight = nodes_[function.call].weight;
    weightSoFar += weight;
    if (weight > 0 && random_.below(weightSoFar) < weight) chosen = &function;
  }
  if (chosen == nullptr) {
    deriveNumeric({.target = numeric.target, .min = numeric.min, .max = numeric.max});
    return;
  }
  const Context outer = context_;
  const bool isSame = chosen->argument == MathFunction::kSame;
  // For arguments that need only agree, the context's type is as good as any.
  const bool isFree = chosen->argument == MathFunction::kAny;
  context_.operand = isSame || isFree ? numeric.target : chosen->argument;
  context_.operandAllowsPercentage = isSame && numeric.allowsPercentage;
  derive(chosen->call);
  context_ = outer;
}

}  // namespace fuzzer
