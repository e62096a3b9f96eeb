#include "engine/referee/rulebook.h"

#include <algorithm>
#include <initializer_list>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace fuzzer::referee {
namespace {

using css::TokenKind;
using grammar::Edge;
using grammar::kUnitWeight;
using enum grammar::NodeKind;

// A choice of this many alternatives gets a table by cue.
constexpr uint32_t kWideChoice = 14;

struct NamedPrimitive {
  std::string_view name;
  Primitive primitive;
  std::optional<TokenKind> start;  // The kind of its first token, if there is only one.
};

constexpr auto kPrimitives = std::to_array<NamedPrimitive>({
    {"ident-token", Primitive::kToken, TokenKind::kIdent},
    {"string-token", Primitive::kToken, TokenKind::kString},
    {"hash-token", Primitive::kToken, TokenKind::kHash},
    {"url-token", Primitive::kToken, TokenKind::kUrl},
    {"at-keyword-token", Primitive::kToken, TokenKind::kAtKeyword},
    {"dashed-ident", Primitive::kDashedIdent, TokenKind::kIdent},
    {"hex-color", Primitive::kHexColor, TokenKind::kHash},
    {"zero", Primitive::kZero, TokenKind::kNumber},
    {"unicode-range-token", Primitive::kUnicodeRange, TokenKind::kIdent},
    {"n-notation", Primitive::kAnPlusB, {}},
    {"any-value", Primitive::kAnyValue, {}},
    {"forgiven-items", Primitive::kForgivenItems, {}},
    {"declaration-value", Primitive::kDeclarationValue, {}},
    {"substituted-value", Primitive::kSubstitutedValue, {}},
    {"calc-sum", Primitive::kSum, {}},
    {"number-sum", Primitive::kNumberSum, {}},
    {"length-sum", Primitive::kLengthSum, {}},
});

const NamedPrimitive* primitiveNamed(std::string_view name) {
  const auto found = std::ranges::find(kPrimitives, name, &NamedPrimitive::name);
  return found == kPrimitives.end() ? nullptr : &*found;
}

uint32_t notabilityOf(const Definition& definition) {
  const std::string_view name = definition.name;
  if (definition.entry->urls.empty()) return 0;
  if (definition.entry->notability) return *definition.entry->notability;
  if (name.starts_with(':') || name.ends_with("()")) return 3 * kUnitWeight;
  return name.starts_with('@') ? 2 * kUnitWeight : 0;
}

Traits traitsOf(const Definition& definition) {
  Traits traits{.notability = notabilityOf(definition)};
  if (const NamedPrimitive* named = primitiveNamed(definition.name)) {
    traits.primitive = named->primitive;
    traits.token = named->start.value_or(TokenKind{});
  }
  if (!definition.entry->check.empty()) traits.check = &checkNamed(definition.entry->check);
  traits.isPlain = traits.primitive == Primitive::kNone && traits.notability == 0 &&
                   traits.check == nullptr && definition.holds == kNoNode &&
                   definition.excludes == kNoNode && definition.forbids == kNoNode &&
                   definition.binds == kNoNode;
  return traits;
}

Opening startingWith(std::initializer_list<Cue> cues) {
  Opening opening;
  for (const Cue cue : cues) opening.cues.set(cue);
  return opening;
}

Opening startingWithAnything() { return {.cues = std::bitset<kCues>().set()}; }

Opening orEmpty(Opening opening, bool canBeEmpty = true) {
  opening.canBeEmpty |= canBeEmpty;
  return opening;
}

bool isColon(const Node& node) {
  return (node.kind == kLiteral || node.kind == kPunctuation) && node.text == ":";
}

}  // namespace

Rulebook::Rulebook(grammar::Catalog catalog)
    : grammar_(std::move(catalog)),
      landmarks_{.stylesheet = grammar_.compile("<stylesheet>"),
                 .declaredValue = grammar_.compile("<declared-value>"),
                 .substitutionCall = grammar_.compile("<substitution-call>"),
                 .substitutionFunction = grammar_.compile("<substitution-function>"),
                 .calcKeyword = grammar_.compile("<calc-keyword>"),
                 .cssWideKeyword = grammar_.compile("<css-wide-keyword>"),
                 .registeredSyntax = grammar_.compile("<syntax-definition>"),
                 .elementDependentCall = grammar_.compile("<element-dependent-call>")},
      integer_(grammar_.quantityNamed("integer")),
      length_(grammar_.quantityNamed("length")),
      percentage_(grammar_.quantityNamed("percentage")) {
  compileSyntaxTypes();
  typeQuantities();
  for (const Definition& each : grammar_.definitions()) traits_.push_back(traitsOf(each));

  std::vector<NodeId> roots{landmarks_.stylesheet,       landmarks_.declaredValue,
                            landmarks_.substitutionCall, landmarks_.substitutionFunction,
                            landmarks_.calcKeyword,      landmarks_.cssWideKeyword,
                            landmarks_.registeredSyntax, landmarks_.elementDependentCall};
  for (const auto& function : grammar_.mathFunctions()) roots.push_back(function.call);
  for (const SyntaxType& type : syntaxTypes_) {
    roots.insert(roots.end(), {type.one, type.spaced, type.listed});
  }
  surveyFrom(std::move(roots));
}

void Rulebook::compileSyntaxTypes() {
  const grammar::Arena& nodes = grammar_.nodes();
  std::vector<std::string_view> names{"transform-list"};
  for (const Edge& edge : nodes.edges(nodes[grammar_.find("syntax-type-name")->syntax])) {
    names.push_back(nodes[edge.child].text);
  }
  for (const std::string_view name : names) {
    const auto compile = [&](const char* end) { return grammar_.compile(cat('<', name, end)); };
    syntaxTypes_.push_back({name, compile(">"), compile(">+"), compile(">#")});
  }
}

void Rulebook::typeQuantities() {
  const auto& quantities = grammar_.quantities();
  if (quantities.size() > NumericType::kBases) throw Error("the grammar has too many quantities");
  for (uint32_t each = 0; each < quantities.size(); ++each) {
    types_.push_back(quantities[each].units.empty() ? NumericType() : NumericType::of(each));
  }
  types_[percentage_] = NumericType::percentage();
}

std::optional<uint32_t> Rulebook::quantityOfUnit(std::string_view unit) const {
  const auto& quantities = grammar_.quantities();
  for (uint32_t each = 0; each < quantities.size(); ++each) {
    for (const std::string& known : quantities[each].units) {
      // A dimension whose unit is an escaped % is no percentage.
      if (known.size() == unit.size() && each != percentage_ && equalsIgnoringCase(known, unit)) {
        return each;
      }
    }
  }
  return std::nullopt;
}

// Only what matching can reach is surveyed: samples use types that have no syntax.
void Rulebook::surveyFrom(std::vector<NodeId> pending) {
  const grammar::Arena& nodes = grammar_.nodes();
  openings_.resize(nodes.size());
  std::vector<bool> isReached(nodes.size());
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (id == kNoNode || isReached[id]) continue;
    isReached[id] = true;
    const Node& node = nodes[id];
    const bool canBeEmpty = survey(id).canBeEmpty;
    if (node.kind == kOneOf && node.edgeCount >= kWideChoice && !canBeEmpty) tabulate(id);
    for (const Edge& edge : nodes.edges(node)) pending.push_back(edge.child);
    if (node.kind != kReference && node.kind != kDeclaration) continue;
    if (traits(node).primitive != Primitive::kNone) continue;
    const Definition& named = grammar_.definition(node);
    if (named.syntax == kNoNode) {
      throw Error("the grammar is broken: <", named.name, "> has only a sample");
    }
    pending.insert(pending.end(), {named.syntax, named.single, named.holds, named.excludes,
                                   named.forbids, named.binds});
  }
}

// The grammar is not left-recursive, so this ends.
const Opening& Rulebook::survey(NodeId id) {
  if (!openings_[id].isKnown) {
    const Opening found = openingOf(grammar_.nodes()[id]);
    openings_[id] = {.cues = found.cues, .canBeEmpty = found.canBeEmpty, .isKnown = true};
  }
  return openings_[id];
}

Opening Rulebook::openingOf(const Node& node) {
  const grammar::Arena& nodes = grammar_.nodes();
  switch (node.kind) {
    case kKeyword:
      return startingWith({cueOf(node.text.substr(node.text.starts_with('@') ? 1 : 0))});
    case kLiteral:
    case kPunctuation:
      if (isColon(node)) return startingWith({cueOf(TokenKind::kColon)});
      return orEmpty(startingWith({cueOf(node.text)}), node.kind == kPunctuation);
    case kSoftComma:
      return orEmpty(startingWith({cueOf(TokenKind::kComma)}));
    case kRequiredSpace:
      return orEmpty({});
    case kNumeric:
      return startingWith({cueOf(TokenKind::kNumber), cueOf(TokenKind::kPercentage),
                           cueOf(TokenKind::kDimension), cueOf(TokenKind::kFunction)});
    case kReference:
      return openingOfReference(node);
    case kDeclaration:
      return startingWith({cueOf(grammar_.definition(node).declaredName())});
    case kContents:
    case kOwnValue:
    case kOperand:
      return orEmpty(startingWithAnything());
    case kCall: {
      Opening opening = survey(nodes.child(node));
      if (opening.cues[cueOf(TokenKind::kIdent)]) opening.cues.set(cueOf(TokenKind::kFunction));
      opening.cues.reset(cueOf(TokenKind::kIdent));
      return opening;
    }
    case kBlock:
      return startingWith({cueOf(node.text.substr(0, 1))});
    case kSequence:
    case kGlued:
      return openingOfSequence(node);
    case kRepeat:
      return orEmpty(survey(nodes.child(node)), node.min == 0);
    case kNonEmpty:
      return {.cues = survey(nodes.child(node)).cues};
    case kAllOf:
    case kAnyOf:
    case kOneOf:
      break;
  }
  Opening opening{.canBeEmpty = node.kind == kAllOf};
  for (const Edge& edge : nodes.edges(node)) {
    const Opening& part = survey(edge.child);
    opening.cues |= part.cues;
    if (node.kind == kAllOf) opening.canBeEmpty &= part.canBeEmpty;
    if (node.kind == kOneOf) opening.canBeEmpty |= part.canBeEmpty;
  }
  return opening;
}

Opening Rulebook::openingOfSequence(const Node& node) {
  const grammar::Arena& nodes = grammar_.nodes();
  const auto edges = nodes.edges(node);
  // A pseudo selector goes by the name after its colons, as their terms do.
  const auto name =
      std::ranges::find_if_not(edges, [&](const Edge& e) { return isColon(nodes[e.child]); });
  if (name != edges.begin() && name != edges.end()) {
    const Node& named = nodes[name->child];
    const Node& word = named.kind == kCall ? nodes[nodes.child(named)] : named;
    if (word.kind == kKeyword) return openingOf(word);
  }
  Opening opening{.canBeEmpty = true};
  for (const Edge& edge : edges) {
    const Opening& part = survey(edge.child);
    opening.cues |= part.cues;
    opening.canBeEmpty = part.canBeEmpty;
    if (!part.canBeEmpty) break;
  }
  return opening;
}

Opening Rulebook::openingOfReference(const Node& node) {
  const Definition& definition = grammar_.definition(node);
  if (traits(node).primitive == Primitive::kNone) {
    return definition.single == kNoNode ? Opening() : survey(definition.single);
  }
  const auto start = primitiveNamed(definition.name)->start;
  return start ? startingWith({cueOf(*start)}) : startingWithAnything();
}

void Rulebook::tabulate(NodeId choice) {
  const auto edges = grammar_.nodes().edges(grammar_.nodes()[choice]);
  auto& starts = tables_.emplace_back();
  for (size_t cue = 0; cue < kCues; ++cue) {
    starts[cue] = static_cast<uint32_t>(alternatives_.size());
    if (!openings_[choice].cues[cue]) continue;
    for (const Edge& edge : edges) {
      if (openings_[edge.child].cues[cue]) alternatives_.push_back(edge.child);
    }
  }
  starts[kCues] = static_cast<uint32_t>(alternatives_.size());
  openings_[choice].table = static_cast<uint16_t>(tables_.size());
}

}  // namespace fuzzer::referee
