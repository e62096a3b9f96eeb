#include "engine/meaning/browser/values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/meaning/browser/words.h"
#include "engine/meaning/normal_words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::TokenKind;
using css::Tree;

constexpr double kRelativeTolerance = 1e-4;
constexpr double kAbsoluteTolerance = 1.1e-3;
// Chromium and a tool may each round a channel to 8 bits, and may round differently.
constexpr double kChannelTolerance = 1.6 / 255;
// Infinity is clamped to something beyond this, which depends on the property and the spelling.
constexpr double kHuge = 1e7;
constexpr int kMaxStrayChannels = 48;

constexpr std::string_view kColorFunctions =
    "rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix contrast-color light-dark";

bool isClose(double a, double b) {
  if (std::abs(a) > kHuge && std::abs(b) > kHuge) return (a > 0) == (b > 0);
  return std::abs(a - b) <=
         kAbsoluteTolerance + kRelativeTolerance * std::max(std::abs(a), std::abs(b));
}

bool isEvaluated(const Tree& tree, uint32_t at) {
  if (tree[at].kind != TokenKind::kFunction) return false;
  const std::string name = nameAt(tree, at);
  return isOneOf(name, kColorFunctions) || isMathFunction(unprefixed(name));
}

bool isUrl(const Tree& tree, uint32_t at) {
  return tree[at].kind == TokenKind::kUrl || tree.is(at, TokenKind::kFunction, "url");
}

// An atom is a token, a url, or a function that gives a colour or quantity.
css::Range atomAt(const Tree& tree, uint32_t at) {
  return {at, isEvaluated(tree, at) || isUrl(tree, at) ? tree.after(at) : at + 1};
}

// The first token of each.
std::vector<uint32_t> atomsOf(const Tree& tree, css::Range range) {
  std::vector<uint32_t> atoms;
  for (uint32_t at = range.begin; at < range.end; at = atomAt(tree, at).end) {
    if (!tree[at].isTrivia()) atoms.push_back(at);
  }
  // The end of a stylesheet closes brackets without writing them.
  while (!atoms.empty() && tree[atoms.back()].isCloser()) atoms.pop_back();
  return atoms;
}

std::vector<double> numbersIn(std::string_view text) {
  const Tree tree(text);
  std::vector<double> numbers;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    if (tree[at].isNumeric()) numbers.push_back(tree.number(at));
    if (tree.is(at, TokenKind::kIdent, "none")) numbers.push_back(0);
  }
  return numbers;
}

// Both are color(srgb r g b / a).
Match matchColors(std::string_view before, std::string_view after) {
  std::vector<double> a = numbersIn(before);
  std::vector<double> b = numbersIn(after);
  if (a.size() < 3 || b.size() < 3 || contains(before, "calc") || contains(after, "calc")) {
    return Match::kUnsure;
  }
  a.resize(4, 1);
  b.resize(4, 1);
  if (std::abs(a[3] - b[3]) > kChannelTolerance) return Match::kUnequal;
  if (std::min(a[3], b[3]) == 0) return Match::kEqual;
  double distance = 0;
  double excess = 0;
  for (size_t i = 0; i < 3; ++i) {
    distance = std::max(distance, std::abs(a[i] - b[i]));
    excess = std::max({excess, -a[i], -b[i], a[i] - 1, b[i] - 1});
  }
  if (distance <= kChannelTolerance * (1 + excess)) return Match::kEqual;
  // Beyond sRGB, Chromium clips where the specs let a tool map to the gamut.
  return excess > kChannelTolerance ? Match::kUnsure : Match::kUnequal;
}

bool haveOneUnit(const Tree& a, uint32_t i, const Tree& b, uint32_t j) {
  const auto unitOf = [](std::string name) { return name == "x" ? "dppx" : std::move(name); };
  return a[i].isNumeric() && a[i].kind == b[j].kind && unitOf(nameAt(a, i)) == unitOf(nameAt(b, j));
}

bool areCloseNumbers(const Tree& a, uint32_t i, const Tree& b, uint32_t j) {
  // No engine promises more than 32 bits.
  if (a[i].kind == TokenKind::kNumber && a[i].isInteger && b[j].isInteger &&
      std::abs(a.number(i)) <= INT32_MAX) {
    return a.number(i) == b.number(j);
  }
  return isClose(a.number(i), b.number(j));
}

// The same tokens, but for the rounding of numbers.
bool areAlike(const Tree& a, css::Range x, const Tree& b, css::Range y) {
  for (;; ++x.begin, ++y.begin) {
    const uint32_t i = x.begin = a.skipTrivia(x);
    const uint32_t j = y.begin = b.skipTrivia(y);
    if (x.empty() || y.empty()) return x.empty() && y.empty();
    const bool isAlike = haveOneUnit(a, i, b, j)
                             ? areCloseNumbers(a, i, b, j)
                             : spellingOf(a, {i, i + 1}) == spellingOf(b, {j, j + 1});
    if (!isAlike) return false;
  }
}

Match matchAtoms(const Tree& a, uint32_t i, const Tree& b, uint32_t j, Chromium& chromium) {
  const css::Range x = atomAt(a, i);
  const css::Range y = atomAt(b, j);
  if (spellingOf(a, x) == spellingOf(b, y) || areAlike(a, x, b, y)) return Match::kEqual;
  if (haveOneUnit(a, i, b, j)) return Match::kUnequal;
  if (a[i].kind == TokenKind::kFunction && b[j].kind == a[i].kind && nameAt(a, i) == nameAt(b, j) &&
      !a.isDashed(i) && !isEvaluated(a, i) && !isUrl(a, i)) {
    return Match::kEqual;
  }
  const auto mayResolve = [](const Tree& tree, uint32_t at) {
    return tree[at].isNumeric() || tree[at].kind == TokenKind::kHash ||
           tree[at].kind == TokenKind::kIdent || isEvaluated(tree, at);
  };
  if (!mayResolve(a, i) || !mayResolve(b, j)) return Match::kUnequal;
  const std::string& first = chromium.answer(Question::kResolve, a.text(x));
  const std::string& second = chromium.answer(Question::kResolve, b.text(y));
  if (first.empty() || second.empty()) {
    const bool isOpaque =
        (first.empty() && isEvaluated(a, i)) || (second.empty() && isEvaluated(b, j));
    return isOpaque ? Match::kUnsure : Match::kUnequal;
  }
  if (first.starts_with("color(") && second.starts_with("color(")) {
    const auto schemes = std::array{split(first, "|"), split(second, "|")};
    return std::max(matchColors(schemes[0].front(), schemes[1].front()),
                    matchColors(schemes[0].back(), schemes[1].back()));
  }
  const Tree c(first);
  const Tree d(second);
  if (areAlike(c, c.all(), d, d.all())) return Match::kEqual;
  // A zero's unit matters only where it is used, and it shows there.
  const bool areZeros =
      numbersIn(first) == std::vector{0.0} && numbersIn(second) == std::vector{0.0};
  return areZeros ? Match::kEqual : Match::kUnequal;
}

// Lists of these properties repeat until they are as long as that of images or names.
bool isRepeatingList(std::string_view property) {
  return isOneOf(firstWordOf(property), "background mask animation transition") &&
         !property.ends_with("-image") && !property.ends_with("-name") &&
         !property.ends_with("-property");
}

Match matchRepeating(std::string_view before, std::string_view after, Chromium& chromium) {
  const Tree a(before);
  const Tree b(after);
  const auto x = a.splitAtCommas(a.all());
  const auto y = b.splitAtCommas(b.all());
  if (x.empty() || y.empty()) return Match::kUnequal;
  Match worst = Match::kEqual;
  for (size_t i = 0; i < std::max(x.size(), y.size()); ++i) {
    Match match = matchTokens(a.text(x[i % x.size()]), b.text(y[i % y.size()]), chromium);
    // What one list has beyond the other may never be used.
    if (i >= std::min(x.size(), y.size())) match = std::min(match, Match::kUnsure);
    worst = std::max(worst, match);
  }
  return worst;
}

// Easing curves have names, and compositing operators have older ones.
std::string withoutSynonyms(std::string_view list) {
  static const std::map<std::string_view, std::string_view> kSynonyms = {
      {"xor", "exclude"},
      {"source-over", "add"},
      {"source-out", "subtract"},
      {"source-in", "intersect"},
      {"linear", "cubic-bezier(0, 0, 1, 1)"},
      {"ease", "cubic-bezier(0.25, 0.1, 0.25, 1)"},
      {"ease-in", "cubic-bezier(0.42, 0, 1, 1)"},
      {"ease-out", "cubic-bezier(0, 0, 0.58, 1)"},
      {"ease-in-out", "cubic-bezier(0.42, 0, 0.58, 1)"}};
  const std::string plain = replaceAll(replaceAll(list, "jump-start", "start"), "jump-end", "end");
  std::vector<std::string_view> pieces = split(plain, ", ");
  for (std::string_view& piece : pieces) {
    if (kSynonyms.contains(piece)) piece = kSynonyms.at(piece);
  }
  return join(pieces, ", ");
}

std::string inThreeAxes(std::string_view translation) {
  const Tree tree(translation);
  std::vector<std::string_view> axes;
  for (const uint32_t at : tree.components(tree.all()))
    axes.push_back(tree.text(at) == "0%" ? "0px" : tree.text({at, tree.after(at)}));
  axes.resize(std::max<size_t>(axes.size(), 3), "0px");
  return join(axes, " ");
}

// The names of its transform functions, other than those of a matrix.
std::string transformsIn(const Tree& tree) {
  std::string names;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const std::string name = tree[at].kind == TokenKind::kFunction ? nameAt(tree, at) : "";
    for (const std::string_view stem : {"translate", "rotate", "scale", "skew"})
      names += name.starts_with(stem) ? name : "";
  }
  return names;
}

Match matchTransforms(std::string_view before, std::string_view after, Chromium& chromium) {
  const std::string& first = chromium.answer(Question::kCompute, "transform", before);
  const std::string& second = chromium.answer(Question::kCompute, "transform", after);
  const bool areMatrices =
      !first.empty() && !second.empty() && transformsIn(Tree(first)) == transformsIn(Tree(second));
  return areMatrices ? matchTokens(first, second, chromium) : Match::kUnsure;
}

bool isBlank(std::string_view quotes) {
  return quotes == "none" || trim(replaceAll(quotes, "\"\"", "")).empty();
}

// The entries of a list in which a repeat and letter case mean nothing.
std::vector<std::string> distinctEntries(std::string_view list) {
  const Tree tree(list);
  std::vector<std::string> entries;
  for (const css::Range range : tree.splitAtCommas(tree.all())) {
    std::vector<std::string> words;
    for (const uint32_t at : tree.components(range)) words.push_back(nameAt(tree, at));
    std::string entry = join(words, " ");
    // In quotes, a generic family is just a name.
    if (isOneOf(entry, "serif sans-serif monospace cursive fantasy system-ui math")) {
      entry = lowercase(trim(tree.text(range)));
    }
    if (std::ranges::count(entries, entry) == 0) entries.push_back(std::move(entry));
  }
  return entries;
}

std::vector<std::string> urlsIn(std::string_view value) {
  const Tree tree(value);
  std::vector<std::string> urls;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    if (isUrl(tree, at)) urls.push_back(spellingOf(tree, atomAt(tree, at)));
  }
  return urls;
}

// The property that paints such a value on a plain box; empty if pixels would not tell.
std::string_view paintedAs(std::string_view property) {
  if (property.ends_with("-image") || property.ends_with("-source")) return "background-image";
  if (property.ends_with("filter")) return "filter";
  return isOneOf(property, "box-shadow text-shadow clip-path rotate") ? property : "";
}

Match matchPixels(std::string_view property, std::string_view before, std::string_view after,
                  Chromium& chromium) {
  constexpr std::string_view kBox =
      "margin:16px;width:96px;height:64px;font:32px serif;color:#173;"
      "background-image:linear-gradient(60deg,#e21,#28f8);";
  const std::vector<std::string> urls = urlsIn(before);
  if (urls != urlsIn(after) || before == "none" || after == "none") return Match::kUnequal;
  const std::string& stray = chromium.answer(
      Question::kPaintsApart, cat(kBox, property, ':', before), cat(kBox, property, ':', after));
  if (stray.empty()) return Match::kUnsure;
  if (std::stoi(stray) > kMaxStrayChannels) return Match::kUnequal;
  // Numbers that differ may show on a larger box, and what is not loaded paints nothing.
  const bool hasOneShape = numbersIn(before).size() == numbersIn(after).size();
  const bool mayShowElsewhere = hasOneShape && contains(before, "px") && contains(after, "px");
  return mayShowElsewhere || !urls.empty() ? Match::kUnsure : Match::kEqual;
}

}  // namespace

Match matchTokens(std::string_view before, std::string_view after, Chromium& chromium) {
  const Tree a(before);
  const Tree b(after);
  // One transform may be written with several functions.
  if (const std::string first = transformsIn(a), second = transformsIn(b);
      !first.empty() && !second.empty() && first != second)
    return matchTransforms(before, after, chromium);
  const std::vector<uint32_t> x = atomsOf(a, a.all());
  const std::vector<uint32_t> y = atomsOf(b, b.all());
  if (x.size() != y.size()) return Match::kUnequal;
  Match worst = Match::kEqual;
  for (size_t i = 0; i < x.size(); ++i) {
    worst = std::max(worst, matchAtoms(a, x[i], b, y[i], chromium));
  }
  return worst;
}

Match matchComputed(std::string_view property, std::string_view before, std::string_view after,
                    Chromium& chromium) {
  if (property.starts_with("--")) return matchTokens(before, after, chromium);
  if (property == "font-family" || property == "will-change") {
    const std::vector<std::string> first = distinctEntries(before);
    const std::vector<std::string> second = distinctEntries(after);
    if (first == second) return Match::kEqual;
    // Tools follow system-ui with the fonts that it stands for.
    const auto split = std::ranges::mismatch(first, second).in1;
    const bool isFallback =
        split != first.begin() && split[-1] == "system-ui" && second.size() > first.size();
    return isFallback ? Match::kUnsure : Match::kUnequal;
  }
  if (property.ends_with("timing-function") || property == "mask-composite") {
    return matchRepeating(withoutSynonyms(before), withoutSynonyms(after), chromium);
  }

  if (property == "translate")
    return matchTokens(inThreeAxes(before), inThreeAxes(after), chromium);
  if (property == "font-style") {
    return matchTokens(replaceAll(before, " 14deg", ""), replaceAll(after, " 14deg", ""), chromium);
  }
  // The order of schemes counts only for a user without a preference, which Chromium cannot be.
  const auto schemesOf = [](std::string_view list) {
    const std::vector<std::string_view> schemes = split(list, " ");
    return std::set(schemes.begin(), schemes.end());
  };
  if (property == "color-scheme" && schemesOf(before) == schemesOf(after)) return Match::kUnsure;
  if (property == "quotes" && isBlank(before) && isBlank(after)) return Match::kEqual;
  if (isRepeatingList(property)) return matchRepeating(before, after, chromium);
  if (property == "transform") return matchTransforms(before, after, chromium);
  const size_t unanswered = chromium.unanswered();
  const Match match = matchTokens(before, after, chromium);
  if (match != Match::kUnequal || paintedAs(property).empty()) return match;
  // Pixels cost much more than the answers that may yet make the tokens equal.
  if (chromium.unanswered() > unanswered) return Match::kUnsure;
  return matchPixels(paintedAs(property), before, after, chromium);
}

}  // namespace fuzzer::meaning::browser
