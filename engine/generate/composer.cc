#include "engine/generate/composer.h"

#include <algorithm>
#include <array>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/css/tree.h"

namespace fuzzer {
namespace {

using grammar::NodeId;
using enum grammar::NodeKind;

constexpr size_t kCaseBudget = 170;
constexpr size_t kPartBudget = 36;
constexpr size_t kAttempts = 8;
// A value makes at most this many steered choices, since steering could follow a cycle for ever.
constexpr size_t kSteeredChoices = 16;
constexpr size_t kFurtherFocusPercent = 20;
constexpr size_t kRoundNumberPercent = 45;
constexpr size_t kMostLonghands = 12;
// Nearly every property that has one of these keywords forbids it as a name.
constexpr auto kReservedNames =
    std::to_array<std::string_view>({"none", "auto", "normal", "span", "only", "all"});

const grammar::Definition& definitionOf(const grammar::Grammar& grammar, std::string_view name) {
  const grammar::Definition* definition = grammar.find(name);
  if (definition == nullptr) throw Error("data/rewrite does not define <", name, '>');
  return *definition;
}

}  // namespace

Composer::Library::Library(const grammar::Grammar& grammar)
    : grammar(grammar),
      properties(grammar),
      slots(grammar.definitions().size()),
      declaration(start("tempting-declaration")),
      separator(start("between-longhands")),
      edgeNumeric(start("edge-numeric")),
      edgeInteger(start("edge-integer")),
      edgeColor(start("edge-color")),
      edgeImage(start("edge-image")),
      collidingName(start("colliding-name")),
      collidingString(start("colliding-string")),
      reference(start("moved-reference")) {
  const auto& definitions = grammar.definitions();
  for (const auto& [slot, fill] : {std::pair{"slot/name", &Composer::name},
                                   {"slot/value", &Composer::value},
                                   {"slot/initial", &Composer::initialValue},
                                   {"slot/echo", &Composer::echoedValue},
                                   {"slot/keyword", &Composer::keyword},
                                   {"slot/relative", &Composer::relative},
                                   {"slot/longhands", &Composer::longhands},
                                   {"slot/moved", &Composer::movedPart},
                                   {"slot/remaining", &Composer::remainingPart},
                                   {"slot/unit", &Composer::unit}}) {
    slots[&definitionOf(grammar, slot) - definitions.data()] = fill;
  }
  for (size_t index = 0; index < definitions.size(); ++index) {
    if (definitions[index].name.starts_with("same/")) slots[index] = &Composer::same;
  }
}

NodeId Composer::Library::start(std::string_view name) const {
  return definitionOf(grammar, name).derivedWhole();
}

Composer::Composer(const Library& library, const Property& subject, Trait focus, Random& random,
                   Provenance& provenance)
    : library_(library),
      nodes_(library.grammar.nodes()),
      subject_(subject),
      focus_(focus),
      random_(random),
      provenance_(provenance),
      layout_(random.pick(kLayouts)),
      current_(&subject),
      usualUnit_(random.percent(60) ? 0 : random.below(12)) {}

std::string Composer::compose(NodeId start) { return derive(start, kCaseBudget); }

std::string Composer::derive(NodeId start, size_t budget) {
  CssWriter out(layout_);
  Deriver(library_.grammar, {.budget = budget, .director = this}, random_, out, provenance_)
      .derive(start);
  return std::move(out).finish();
}

bool Composer::takeOver(const Node& node, Deriver& deriver) {
  if (node.kind == kReference && library_.slots[node.target] != nullptr) {
    const auto fill = library_.slots[node.target];
    deriver.out().word((this->*fill)(library_.grammar.definition(node)));
    return true;
  }
  if (!isInFocus_ && library_.properties.is(node, focus_) &&
      (steeringLeft_ > 0 || random_.percent(kFurtherFocusPercent))) {
    deriveFocus(node, deriver);
    return true;
  }
  if (node.kind == kNumeric) return writeRoundNumber(node, deriver.out());
  return steeringLeft_ > 0 && node.kind == kOneOf && steer(node, deriver);
}

bool Composer::steer(const Node& node, Deriver& deriver) {
  for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
    const NodeId child = nodes_.child(node, deriver.pickByWeight(node));
    if (!library_.properties.leadsTo(child, focus_)) continue;
    --steeringLeft_;
    deriver.derive(child);
    return true;
  }
  return false;
}

void Composer::deriveFocus(const Node& node, Deriver& deriver) {
  steeringLeft_ = 0;
  isInFocus_ = true;
  const auto write = [&](NodeId start) { deriver.out().word(derive(start, kPartBudget)); };
  if (focus_ == Trait::kNumeric) {
    numeric_ = &node;
    const bool isInteger = library_.grammar.quantities()[node.target].name == "integer";
    write(isInteger ? library_.edgeInteger : library_.edgeNumeric);
    numeric_ = nullptr;
  } else if (focus_ == Trait::kName) {
    const bool isString = library_.grammar.definition(node).name == "string";
    std::string text;
    do {
      text = derive(isString ? library_.collidingString : library_.collidingName, kPartBudget);
    } while (std::ranges::count(kReservedNames, text) > 0);
    deriver.out().word(text);
  } else if (focus_ == Trait::kList) {
    const size_t count = std::max(static_cast<size_t>(node.min), random_.between(1, 3));
    for (size_t index = 0; index < count; ++index) {
      if (index > 0) deriver.out().comma();
      deriver.derive(nodes_.child(node));
    }
  } else {
    write(focus_ == Trait::kColor ? library_.edgeColor : library_.edgeImage);
  }
  isInFocus_ = false;
}

// Minifiers look for values that are equal to each other or to a default.
bool Composer::writeRoundNumber(const Node& node, CssWriter& out) {
  if (!random_.percent(kRoundNumberPercent)) return false;
  const grammar::Quantity& quantity = library_.grammar.quantities()[node.target];
  const bool isPercentage =
      quantity.name == "percentage" || (node.allowsPercentage && random_.percent(35));
  const auto number = static_cast<int>(random_.below(3)) * (isPercentage ? 50 : 1);
  if (number < node.min || number > node.max) return false;
  const bool isBare = quantity.units.empty() || (number == 0 && quantity.name == "length" &&
                                                 node.allowsMath && random_.percent(70));
  if (isPercentage) {
    out.word(cat(number, '%'));
  } else {
    out.word(isBare ? cat(number) : cat(number, quantity.units.front()));
  }
  return true;
}

std::string Composer::valueOf(const Property& property) {
  provenance_.specs.addAll(property.definition->specs);
  const NodeId syntax = property.definition->derivedWhole();
  const bool canFocus = library_.properties.reaches(syntax, focus_);
  std::string text;
  for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
    steeringLeft_ = canFocus ? kSteeredChoices : 0;
    text = derive(syntax, focus_ == Trait::kList ? 2 * kPartBudget : kPartBudget);
    if (std::exchange(steeringLeft_, 0) == 0 && !text.empty()) break;
  }
  if (text.empty()) text = "initial";
  values_.emplace_back(&property, text);
  return text;
}

std::string Composer::declare(const Property& property) {
  const Property* outer = std::exchange(current_, &property);
  std::string text = derive(library_.declaration, kCaseBudget);
  current_ = outer;
  return text;
}

const Property* Composer::stepFrom(const Property* property) {
  return property->relatives.empty() ? property : random_.pick(property->relatives);
}

std::string Composer::name(const Definition& /*slot*/) { return std::string(current_->name); }

std::string Composer::value(const Definition& /*slot*/) { return valueOf(*current_); }

std::string Composer::initialValue(const Definition& /*slot*/) {
  return current_->initial.empty() ? valueOf(*current_) : std::string(current_->initial);
}

std::string Composer::echoedValue(const Definition& /*slot*/) {
  for (const auto& [property, text] : values_) {
    const bool fits = property->definition->entry->syntax == current_->definition->entry->syntax;
    if (fits && random_.percent(75)) return text;
  }
  return valueOf(*current_);
}

// A random walk down the syntax of the property, or of a shorthand of it.
std::string Composer::keyword(const Definition& slot) {
  constexpr size_t kMostSteps = 12;
  for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
    const bool looksUp = !current_->shorthands.empty() && random_.percent(70);
    const Property& owner = looksUp ? *random_.pick(current_->shorthands) : *current_;
    const Node* node = &nodes_[owner.definition->derivedWhole()];
    for (size_t step = 0; step < kMostSteps && node->kind != kCall; ++step) {
      if (node->kind == kKeyword && isLetter(node->text.front())) return std::string(node->text);
      if (node->kind == kReference) {
        const Definition& definition = library_.grammar.definition(*node);
        if (definition.syntax == grammar::kNoNode) break;
        node = &nodes_[definition.syntax];
      } else if (node->edgeCount > 0) {
        node = &nodes_[random_.pick(nodes_.edges(*node)).child];
      }
    }
  }
  return derive(slot.sample, kPartBudget);
}

std::string Composer::relative(const Definition& /*slot*/) {
  const Property* near = stepFrom(&subject_);
  return declare(random_.percent(35) ? *stepFrom(near) : *near);
}

std::string Composer::longhands(const Definition& /*slot*/) {
  const bool looksUp = subject_.longhands.empty() && !subject_.shorthands.empty();
  const Property& shorthand = looksUp ? *random_.pick(subject_.shorthands) : subject_;
  std::vector<const Property*> parts;
  const bool goesDeeper = random_.percent(25);
  for (const Property* part : shorthand.longhands) {
    if (goesDeeper && !part->longhands.empty() && parts.size() < kMostLonghands) {
      parts.insert(parts.end(), part->longhands.begin(), part->longhands.end());
    } else {
      parts.push_back(part);
    }
  }
  if (parts.empty()) return declare(subject_);
  if (random_.percent(40)) std::swap(parts.back(), parts[random_.below(parts.size())]);
  if (parts.size() > 2 && random_.percent(20)) parts.pop_back();
  std::string text;
  for (const Property* part : parts) {
    if (!text.empty()) text += derive(library_.separator, kCaseBudget) + ' ';
    text += declare(*part);
  }
  return text;
}

// The moved part is any run of whole components, at any depth: it may end in a comma or start with
// an operator.
const Composer::Cut& Composer::cut() {
  if (cut_) return *cut_;
  std::string text = valueOf(subject_);
  for (size_t attempt = 0; attempt < 2 && text.find_first_of(" ,(") == std::string::npos;
       ++attempt) {
    text = valueOf(subject_);
  }
  const css::Tree tree(text);
  std::vector<uint32_t> parts = tree.components(tree.all());
  for (uint32_t at = random_.pick(parts); tree[at].kind == css::TokenKind::kFunction &&
                                          !tree.is(at, tree[at].kind, "url") && random_.percent(65);
       at = random_.pick(parts)) {
    std::vector<uint32_t> inner = tree.components(tree.inside(at));
    if (inner.empty()) break;
    parts = std::move(inner);
  }
  const size_t first = random_.percent(35) ? 0 : random_.below(parts.size());
  const css::Range moved{parts[first], tree.after(parts[random_.between(first, parts.size() - 1)])};
  std::string before(tree.text({0, moved.begin}));
  if (moved.begin > 0 && !tree[moved.begin - 1].isTrivia() && !tree[moved.begin - 1].isOpener()) {
    before += ' ';
  }
  cut_ = Cut{std::string(tree.text(moved))};
  cut_->rest =
      cat(before, derive(library_.reference, kCaseBudget), tree.text({moved.end, tree.size()}));
  return *cut_;
}

std::string Composer::movedPart(const Definition& /*slot*/) { return cut().moved; }

std::string Composer::remainingPart(const Definition& /*slot*/) { return cut().rest; }

// Mostly the same one throughout a case, since only then can a tool do the sum.
std::string Composer::unit(const Definition& /*slot*/) {
  if (numeric_ == nullptr) return "";
  if (numeric_->allowsPercentage && random_.percent(usualUnit_ % 3 == 1 ? 85 : 15)) return "%";
  const std::vector<std::string>& units = library_.grammar.quantities()[numeric_->target].units;
  if (units.empty()) return "";
  return units[(random_.percent(78) ? usualUnit_ : random_.below(12)) % units.size()];
}

std::string Composer::same(const Definition& slot) {
  for (const auto& [definition, text] : repeated_) {
    if (definition == &slot) return text;
  }
  std::string text = derive(slot.derivedWhole(), kPartBudget);
  repeated_.emplace_back(&slot, text);
  return text;
}

}  // namespace fuzzer
