#include "engine/grammar/grammar.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/grammar/syntax_parser.h"

namespace fuzzer::grammar {
namespace {

using enum NodeKind;

constexpr uint32_t kEndless = 1U << 20;
// A pattern that passes itself ever longer arguments would have no end of instances.
constexpr size_t kMaxInstances = 1000;
constexpr size_t kMaxArgumentBytes = 1000;

bool removeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::optional<uint32_t> findQuantity(const std::vector<Quantity>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Quantity::name);
  if (found == all.end()) return std::nullopt;
  return static_cast<uint32_t>(found - all.begin());
}

// The node for "length", "length-percentage", "length-token" and the like.
std::optional<Node> numericNode(const std::vector<Quantity>& all, std::string_view name) {
  Node node{.kind = kNumeric};
  node.allowsMath = !removeSuffix(name, "-token");
  node.allowsPercentage = removeSuffix(name, "-percentage");
  const auto quantity = findQuantity(all, name);
  if (!quantity) return std::nullopt;
  node.target = *quantity;
  return node;
}

// `$1` to `$9` become the arguments, in which they then mean nothing.
std::string withArguments(std::string_view text, const std::vector<std::string_view>& arguments) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool isParameter = text[at] == '$' && at + 1 < text.size() && isDigit(text[at + 1]);
    const size_t position = isParameter ? text[at + 1] - '0' : 0;
    if (position == 0 || position > arguments.size()) {
      out += text[at];
    } else {
      out += trim(arguments[position - 1]);
      ++at;
    }
  }
  return out;
}

}  // namespace

Grammar::Grammar(Catalog catalog) : catalog_(std::move(catalog)) {
  definitions_.reserve(catalog_.entries.size());
  for (const std::string& name : catalog_.supplemented) {
    if (!name.ends_with("[]")) definitionNamed(name);
  }
  for (const auto& [function, argument, result] : catalog_.mathSignatures) {
    mathFunctions_.push_back(
        {nodes_.add(resolve(function, {})), mathType(argument), mathType(result)});
  }
  link();
}

NodeId Grammar::compile(std::string_view syntax) {
  const NodeId root = parse(unnamedSyntaxes_.emplace_back(syntax));
  link();
  return root;
}

NodeId Grammar::parse(std::string_view syntax) {
  return parseSyntax(syntax, nodes_, [this](std::string_view name, std::string_view arguments) {
    return resolve(name, arguments);
  });
}

Node Grammar::resolve(std::string_view name, std::string_view arguments) {
  if (auto numeric = numericNode(quantities(), name)) {
    if (!arguments.empty()) parseRange(arguments, *numeric);
    return *numeric;
  }
  if (!arguments.empty()) return {.kind = kReference, .target = instantiate(name, arguments)};
  if (name == "contents") return {.kind = kContents};
  if (name == "own-value") return {.kind = kOwnValue};
  if (name == "operand") return {.kind = kOperand};
  const NodeKind kind = removeSuffix(name, ":") ? kDeclaration : kReference;
  return {.kind = kind, .target = definitionNamed(name)};
}

// A definition gets its number at once and is parsed later, which lets references form cycles.
uint32_t Grammar::definitionNamed(std::string_view name) {
  if (const auto known = definitionsByName_.find(name); known != definitionsByName_.end()) {
    return known->second;
  }
  const auto found = catalog_.entries.find(std::string(name));
  if (found == catalog_.entries.end() ||
      (found->second.syntax.empty() && found->second.sample.empty())) {
    throw Error('<', name, "> is not defined");
  }
  const auto index = static_cast<uint32_t>(definitions_.size());
  definitions_.push_back({.name = found->first, .entry = &found->second});
  definitionsByName_.emplace(found->first, index);
  return index;
}

uint32_t Grammar::instantiate(std::string_view name, std::string_view arguments) {
  const auto pattern = catalog_.entries.find(cat(name, "[]"));
  if (pattern == catalog_.entries.end()) throw Error('<', name, "> takes no range or arguments");
  const std::string instanceName = cat(name, '[', arguments, ']');
  if (!catalog_.entries.contains(instanceName)) {
    if (++instances_ > kMaxInstances || arguments.size() > kMaxArgumentBytes)
      throw Error('<', name, "> is given too many different arguments, or too long ones");
    Entry entry = pattern->second;
    for (std::string* text : {&entry.syntax, &entry.sample, &entry.excludes, &entry.binds}) {
      *text = withArguments(*text, split(arguments, ","));
    }
    catalog_.entries.emplace(instanceName, std::move(entry));
  }
  return definitionNamed(instanceName);
}

uint32_t Grammar::mathType(std::string_view name) const {
  if (name == "same") return MathFunction::kSame;
  if (name == "any") return MathFunction::kAny;
  return quantityNamed(name);
}

uint32_t Grammar::quantityNamed(std::string_view name) const {
  if (const auto quantity = findQuantity(quantities(), name)) return *quantity;
  throw Error(name, " is not a quantity");
}

const Definition* Grammar::find(std::string_view name) const {
  const auto found = definitionsByName_.find(name);
  return found == definitionsByName_.end() ? nullptr : &definitions_[found->second];
}

void Grammar::link() {
  const size_t firstDefinition = linkedDefinitions_;
  std::vector<std::string> problems;
  for (; linkedDefinitions_ < definitions_.size(); ++linkedDefinitions_) {
    try {
      parseDefinition(linkedDefinitions_);
    } catch (const Error& error) {
      problems.push_back(cat("in <", definitions_[linkedDefinitions_].name, ">: ", error.what()));
    }
  }
  if (!problems.empty()) throw Error("the grammar is broken: ", join(problems, "\n"));
  measure(std::exchange(linkedNodes_, nodes_.size()));
  for (const Definition& each : std::span(definitions_).subspan(firstDefinition)) {
    if (nodes_[each.derivedWhole()].cost == kEndless) {
      throw Error("the grammar is broken: <", each.name, "> has no finite derivation");
    }
  }
}

void Grammar::parseDefinition(size_t index) {
  const auto parseIfAny = [this](const std::string& text) {
    return text.empty() ? kNoNode : parse(text);
  };
  // A copy, since parsing adds definitions.
  Definition parsed = definitions_[index];
  parsed.single = parsed.syntax = parseIfAny(parsed.entry->syntax);
  parsed.sample = parseIfAny(parsed.entry->sample);
  parsed.holds = parseIfAny(parsed.entry->holds);
  parsed.needs = parseIfAny(parsed.entry->needs);
  parsed.excludes = parseIfAny(parsed.entry->excludes);
  parsed.forbids = parseIfAny(parsed.entry->forbids);
  parsed.binds = parseIfAny(parsed.entry->binds);
  if (parsed.binds != kNoNode) parsed.boundAs = quantityNamed(parsed.entry->boundAs);
  if (parsed.isProperty() && parsed.syntax != kNoNode) {
    parsed.single = withoutOuterList(parsed.syntax);
  }
  const auto shared = [this](std::string_view label) { return *labels_.insert(label).first; };
  for (const std::string& url : parsed.entry->urls) parsed.specs.push_back(shared(specSlug(url)));
  for (const std::string& tag : parsed.entry->tags) parsed.tags.push_back(shared(tag));
  definitions_[index] = std::move(parsed);
}

// `none | <name>#` becomes `none | <name>`, so that a shorthand can make a list of its own.
NodeId Grammar::withoutOuterList(NodeId id) {
  const auto itemOf = [this](NodeId part) {
    const Node& node = nodes_[part];
    return node.kind == kRepeat && node.separator == Separator::kComma ? nodes_.child(node) : part;
  };
  if (nodes_[id].kind != kOneOf) return itemOf(id);
  const auto edges = nodes_.edges(nodes_[id]);
  if (std::ranges::all_of(edges, [&](Edge edge) { return itemOf(edge.child) == edge.child; })) {
    return id;
  }
  std::vector<NodeId> items;
  for (const Edge& edge : edges) items.push_back(itemOf(edge.child));
  return nodes_.add({.kind = kOneOf}, items);
}

// What cannot be had without a rare part is as rare as that part.
uint32_t Grammar::inheritedWeight(const Node& node) const {
  if (node.kind == kReference || node.kind == kDeclaration) return definition(node).entry->weight;
  if (node.kind == kKeyword) {
    const auto found = catalog_.keywordWeights.find(node.text);
    return found == catalog_.keywordWeights.end() ? kUnitWeight : found->second;
  }
  uint32_t weight = kUnitWeight;
  if (node.kind == kOneOf || node.kind == kAnyOf || (node.kind == kRepeat && node.min == 0)) {
    return weight;
  }
  for (const Edge& edge : nodes_.edges(node)) weight = std::min(weight, nodes_[edge.child].weight);
  return weight;
}

uint32_t Grammar::costOf(const Node& node) const {
  uint32_t sum = 0;
  uint32_t least = kEndless;
  for (const Edge& edge : nodes_.edges(node)) {
    const Node& child = nodes_[edge.child];
    sum = std::min(sum + child.cost, kEndless);
    if (child.weight > 0) least = std::min(least, child.cost);
  }
  switch (node.kind) {
    case kReference:
      return nodes_[definition(node).derivedSingle()].cost;
    case kDeclaration:
      return nodes_[definition(node).derivedWhole()].cost + 8;
    case kContents:
      return 12;
    case kNumeric:
    case kOperand:
    case kOwnValue:
      return 4;
    case kOneOf:
    case kAnyOf:
      return least;
    case kRepeat:
      return static_cast<uint32_t>(std::min<double>(sum * node.min, kEndless));
    default:
      return sum + static_cast<uint32_t>(node.text.size()) + 1;
  }
}

// Gives weights and costs to the nodes from `first` on.
void Grammar::measure(NodeId first) {
  for (NodeId id = first; id < nodes_.size(); ++id) {
    Node& node = nodes_[id];
    if (node.weight == kUnweighted) node.weight = inheritedWeight(node);
    uint32_t weightSoFar = 0;
    for (Edge& edge : nodes_.edges(node)) {
      weightSoFar += nodes_[edge.child].weight;
      edge.weightSoFar = weightSoFar;
    }
    node.cost = kEndless;
  }
  // Costs only fall, so this settles.
  for (bool changed = true; changed;) {
    changed = false;
    for (NodeId id = first; id < nodes_.size(); ++id) {
      const uint32_t cost = costOf(nodes_[id]);
      if (cost >= nodes_[id].cost) continue;
      nodes_[id].cost = cost;
      changed = true;
    }
  }
}

}  // namespace fuzzer::grammar
