#include "engine/meaning/browser/feature_query.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "engine/base/text.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::TokenKind;
using Bound = FeatureQuery::Bound;
using Words = std::vector<uint32_t>;

void readValue(const css::Tree& tree, const Words& words, double fontSize, Bound& bound) {
  static const std::map<std::string, double> kUnits = {
      {"", 1},     {"px", 1},         {"in", 96},        {"pt", 96.0 / 72},
      {"pc", 16},  {"cm", 96 / 2.54}, {"mm", 96 / 25.4}, {"q", 96 / 101.6},
      {"dppx", 1}, {"x", 1},          {"dpi", 1.0 / 96}, {"dpcm", 2.54 / 96}};
  if (words.size() == 1 && tree[words[0]].kind == TokenKind::kIdent) {
    bound.keyword = nameAt(tree, words[0]);
  } else if (words.size() == 1 && tree[words[0]].isNumeric()) {
    const std::string unit = nameAt(tree, words[0]);
    if (unit == "em" || unit == "rem") bound.number = tree.number(words[0]) * fontSize;
    if (kUnits.contains(unit)) bound.number = tree.number(words[0]) * kUnits.at(unit);
  } else if (words.size() == 3 && tree[words[0]].isNumeric() && tree[words[2]].isNumeric()) {
    bound.number = tree.number(words[0]) / tree.number(words[2]);
  }
  if (bound.number && !std::isfinite(*bound.number)) bound.number.reset();
}

}  // namespace

std::optional<FeatureQuery> FeatureQuery::read(const css::Tree& tree, uint32_t bracket,
                                               double fontSize) {
  if (tree[bracket].kind != TokenKind::kOpenParen) return {};
  std::vector<Words> operands(1);
  std::vector<Bound> signs;
  for (const uint32_t at : tree.components(tree.inside(bracket))) {
    const Bound sign{tree.isDelim(at, '<'),
                     tree.isDelim(at, '=') || tree[at].kind == TokenKind::kColon,
                     tree.isDelim(at, '>')};
    if (!sign.allowsLess && !sign.allowsEqual && !sign.allowsMore) {
      operands.back().push_back(at);
    } else if (operands.back().empty() && !signs.empty()) {
      signs.back().allowsEqual = true;
    } else {
      signs.push_back(sign);
      operands.emplace_back();
    }
  }
  const auto named = std::ranges::find_if(operands, [&](const Words& words) {
    return words.size() == 1 && tree[words[0]].kind == TokenKind::kIdent;
  });
  if (named == operands.end()) return {};
  const auto place = static_cast<size_t>(named - operands.begin());
  FeatureQuery test{std::string(unprefixed(nameAt(tree, named->front())))};
  const bool isMin = test.feature.starts_with("min-");
  const bool isMax = test.feature.starts_with("max-");
  if (isMin || isMax) test.feature.erase(0, 4);
  if (test.feature == "device-pixel-ratio") test.feature = "resolution";
  if (test.feature == "inline-size") test.feature = "width";
  if (test.feature == "block-size") test.feature = "height";
  for (size_t i = 0; i < signs.size(); ++i) {
    Bound bound = signs[i];
    if (i < place) std::swap(bound.allowsLess, bound.allowsMore);
    bound.allowsMore |= isMin;
    bound.allowsLess |= isMax;
    readValue(tree, operands[i < place ? i : i + 1], fontSize, bound);
    test.bounds.push_back(std::move(bound));
  }
  return test;
}

bool FeatureQuery::isPlain() const {
  return std::ranges::all_of(
      bounds, [](const Bound& bound) { return bound.number || !bound.keyword.empty(); });
}

bool FeatureQuery::passes(const std::string& value) const {
  if (bounds.empty()) return !isOneOf(value, "0 none no-preference");
  double number = 0;
  const bool isNumber =
      std::from_chars(value.data(), value.data() + value.size(), number).ec == std::errc();
  return std::ranges::all_of(bounds, [&](const Bound& bound) {
    if (!bound.number || !isNumber) return bound.keyword == value;
    if (std::abs(number - *bound.number) <= 1e-3 + 1e-5 * std::abs(number))
      return bound.allowsEqual;
    return number < *bound.number ? bound.allowsLess : bound.allowsMore;
  });
}

}  // namespace fuzzer::meaning::browser
