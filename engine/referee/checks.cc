#include "engine/referee/checks.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <set>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/referee/microsyntax.h"

namespace fuzzer::referee {
namespace {

using enum css::TokenKind;

constexpr double kInfinite = std::numeric_limits<double>::infinity();

bool isIdentifierHash(const Terms& terms, Range range) { return terms.tree()[range.begin].isId; }

bool hasDeclaredPrefix(const Terms& terms, Range range) {
  const Term& prefix = terms[range.begin];
  return prefix.kind != kIdent || terms.declaresPrefix(prefix.name);
}

// It is found by its bytes, before there are tokens.
bool isExactCharset(const Terms& terms, Range range) {
  const css::Tree& tree = terms.tree();
  return range.begin == 0 && tree.source().starts_with("@charset \"") && tree.size() > 3 &&
         tree[3].kind == kSemicolon;
}

bool isNotEmpty(const Terms& terms, Range range) { return !terms[range.begin].name.empty(); }

bool endsInHyphen(const Terms& terms, Range range) {
  return terms[range.begin].name.ends_with('-');
}

bool isOneCharacter(const Terms& terms, Range range) {
  const std::string_view text = terms[range.begin].name;
  return std::ranges::count_if(text, [](char c) { return !isContinuationByte(c); }) == 1;
}

bool isShortTag(const Terms& terms, Range range) {
  const std::string_view tag = terms[range.begin].name;
  return !tag.empty() && tag.size() <= 4 &&
         std::ranges::all_of(tag, [](char c) { return c >= ' ' && c <= '~'; });
}

bool isOpenTypeTag(const Terms& terms, Range range) {
  return terms[range.begin].name.size() == 4 && isShortTag(terms, range);
}

bool holdsPathData(const Terms& terms, Range range) { return isPathData(terms[range.begin].name); }

bool hasRectangularAreas(const Terms& terms, Range range) {
  std::vector<std::string_view> rows;
  for (Position at = range.begin; at < range.end; at = terms[at].next) {
    if (terms[at].kind == kString) rows.push_back(terms[at].name);
  }
  return rows.empty() || areGridAreas(rows);
}

// `infinite` and math functions, whose values are not compared, stand for `otherwise`.
double numberOr(const Terms& terms, Position at, double otherwise) {
  return terms[at].kind == kNumber ? terms.tree().number(at) : otherwise;
}

bool hasAscendingBounds(const Terms& terms, Range range) {
  return numberOr(terms, range.begin, -kInfinite) <=
         numberOr(terms, terms[range.begin].next, kInfinite);
}

bool hasDescendingWeights(const Terms& terms, Range range) {
  std::optional<double> previous;
  for (Position at = range.begin; at < range.end; at = terms[at].next) {
    if (terms[at].kind != kNumber) continue;
    const double weight = terms.tree().number(at);
    if (previous && weight >= *previous) return false;
    previous = weight;
  }
  return true;
}

bool hasDistinctParameters(const Terms& terms, Range range) {
  std::set<std::string_view> names;
  for (Position at = range.begin; at < range.end; at = terms[at].next) {
    const bool startsParameter = at == range.begin || terms[at].followsComma;
    if (startsParameter && !names.insert(terms[at].name).second) return false;
  }
  return true;
}

constexpr auto kChecks = std::to_array<Check>({
    {"ascending-bounds", hasAscendingBounds, "has its lower bound above its upper bound"},
    {"declared-prefix", hasDeclaredPrefix, "is a prefix that no @namespace rule declares"},
    {"descending-weights", hasDescendingWeights, "is not in order of falling weight"},
    {"distinct-parameters", hasDistinctParameters, "names a parameter twice"},
    {"exact-charset", isExactCharset, "must start the file, with one space and double quotes"},
    {"final-hyphen", endsInHyphen, "must end in a hyphen to be a prefix"},
    {"grid-areas", hasRectangularAreas, "does not make rectangles in rows of equal length"},
    {"identifier-hash", isIdentifierHash, "is not an identifier after its #"},
    {"not-empty", isNotEmpty, "may not be empty"},
    {"one-character", isOneCharacter, "is not a single character"},
    {"opentype-tag", isOpenTypeTag, "is not four printable ASCII characters"},
    {"path-data", holdsPathData, "is not SVG path data"},
    {"short-tag", isShortTag, "is not one to four printable ASCII characters"},
});

}  // namespace

const Check& checkNamed(std::string_view name) {
  const auto found = std::ranges::find(kChecks, name, &Check::name);
  if (found == kChecks.end()) throw Error("the grammar is broken: there is no check ", name);
  return *found;
}

}  // namespace fuzzer::referee
