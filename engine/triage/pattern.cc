#include "engine/triage/pattern.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "engine/base/text.h"
#include "engine/triage/atoms.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;
using Fillers = std::vector<std::string_view>;

// A case that does not shrink below this has its bug in its size or depth, not in its tokens.
constexpr size_t kMaxTokens = 64;

constexpr std::string_view kOperators = ">+~^$*|<";

// Others of the token's own kind.
Fillers fillersFor(const css::Tree& tree, uint32_t at, Part part) {
  if (part == Part::kPseudoClass) return {"hover", "first-child", "checked", "empty", "not(a)"};
  if (part == Part::kPseudoElement)
    return {"before", "after", "marker", "selection", "placeholder", "part(a)"};
  if (part == Part::kProperty && !tree.isDashed(at)) {
    return {"top",         "width",      "margin",    "opacity", "order",     "color",
            "background",  "mask",       "content",   "rotate",  "transform", "filter",
            "font-family", "transition", "animation", "grid",    "--a"};
  }
  switch (tree[at].kind) {
    case kIdent:
      return tree.isDashed(at) ? Fillers{"--b", "--cd"}
                               : Fillers{"b", "cd", "none", "auto", "red", "to"};
    case kFunction:
      return {"b(", "calc(", "min(", "rgb("};
    case kAtKeyword:
      return {"@media", "@container", "@supports", "@layer"};
    case kHash:
      return {"#b", "#abc"};
    case kString:
      return {R"("b")", R"("abcd")"};
    case kUrl:
      return {"url(b)", "url(cd)"};
    case kNumber:
      return {"0", "1", "7"};
    case kPercentage:
      return {"1%", "50%"};
    case kDimension:
      return {"1px", "1em", "1deg", "1rad", "1s", "1ms", "1x", "1dpi"};
    case kComment:
      return {"/*b*/"};
    case kWhitespace:
      return {" "};
    case kDelim:
      return contains(kOperators, tree.text(at)) ? Fillers{">", "+", "~", "^", "$", "<"}
                                                 : Fillers{};
    default:
      return {};
  }
}

// What one token comes to.
struct Essence {
  std::string shown;
  std::string identity;  // Empty if the failure does not depend on the token.
  std::string clue;
  bool isSpecific = false;
};

class Generalizer {
 public:
  Generalizer(const css::Tree& tree, const Trial& trial)
      : tree_(tree), trial_(trial), atoms_(atomsOfTokens(tree)) {}

  Essence essenceOf(uint32_t at) const {
    const auto& [part, exact, general] = atoms_[at];
    const std::string text(tree_.text(at));
    if (part == Part::kStructure) return {text};
    if (const auto spelling = essentialSpelling(at)) return *spelling;
    const std::optional<bool> isFree = survivesRefills(at);
    const std::string shown = isFree == true ? placeholderFor(at) : text;
    if (!isNeeded(at, isFree)) return {shown};
    if (isFree != true)
      return {shown, exact, exact, general != exact || tree_[at].kind != kOpenParen};
    // At-rules, functions and combinators have little in common but their look.
    const bool isAlike =
        !tree_[at].isOpener() && tree_[at].kind != kAtKeyword && tree_[at].kind != kDelim;
    const bool isSpecific =
        isPseudo(part) || (isAlike && tree_[at].kind != kIdent && !tree_[at].isNumeric());
    return {shown, tree_[at].kind == kDelim ? "<operator>" : general,
            isAlike || isPseudo(part) ? general : exact, isSpecific};
  }

 private:
  std::string with(css::Range tokens, std::string_view filler) const {
    return cat(tree_.text({0, tokens.begin}), filler, tree_.text({tokens.end, tree_.size()}));
  }
  std::string with(uint32_t at, std::string_view filler) const {
    return with({at, at + 1}, filler);
  }

  std::string placeholderFor(uint32_t at) const {
    if (tree_[at].kind == kDelim) return "<operator>";
    if (tree_[at].kind == kWhitespace) return " ";
    const bool opens = tree_[at].isOpener() && !atoms_[at].general.ends_with('(');
    return atoms_[at].general + (opens ? "(" : "");
  }

  // The failure is about an escape or a capital, wherever that stands or only in this kind of
  // token.
  std::optional<Essence> essentialSpelling(uint32_t at) const {
    const std::string text(tree_.text(at));
    const bool isEscaped = tree_[at].isEscaped;
    if (!isEscaped && !hasUppercase(text)) return std::nullopt;
    if (!isEscaped && trial_.fails(with(at, lowercase(text)))) return std::nullopt;
    const std::string atom = isEscaped ? kEscapeAtom : kUppercaseAtom;
    const bool isAnywhere = trial_.failsAlike(isEscaped ? "\\61{}\n" : "A{}\n");
    return Essence{
        text,
        isAnywhere ? atom : cat(atom, " in ", isEscaped ? atoms_[at].general : atoms_[at].exact),
        atom, true};
  }

  // Whether at least half of the fair refills still fail. Nothing if none is fair.
  std::optional<bool> survivesRefills(uint32_t at) const {
    const Part part = atoms_[at].part;
    const css::Range replaced{at, isPseudo(part) ? tree_.after(at) : at + 1};
    const bool lacksColon =
        part == Part::kPseudoElement && (at < 2 || tree_[at - 2].kind != kColon);
    size_t fair = 0;
    size_t failing = 0;
    for (const std::string_view filler : fillersFor(tree_, at, part)) {
      const std::string text = with(replaced, cat(lacksColon ? ":" : "", filler));
      if (filler == tree_.text(replaced) || filler == atoms_[at].exact || !trial_.isFair(text))
        continue;
      ++fair;
      failing += trial_.fails(text) ? 1 : 0;
    }
    if (fair == 0) return std::nullopt;
    return 2 * failing >= fair;
  }

  // Whether the failure is about a declaration being there, and not about its value.
  bool isNeededAsDeclaration(uint32_t at) const {
    const css::Item& declaration = tree_.items()[itemOfToken(tree_, at)];
    if (tree_.isDashed(at) && !trial_.fails(with(at, "a"))) return true;
    return trial_.fails(
               with(declaration.tokens,
                    tree_[declaration.tokens.end - 1].kind == kSemicolon ? "a:a;" : "a:a")) &&
           !trial_.fails(with(declaration.tokens, ""));
  }

  // Whether the tool, validity aside, needs the token there at all.
  bool isNeeded(uint32_t at, std::optional<bool> isFree) const {
    const css::TokenKind kind = tree_[at].kind;
    if (atoms_[at].part == Part::kProperty)
      return isNeededAsDeclaration(at) || (isFree != true && !trial_.failsAlike(with(at, "a")));
    if (kind == kWhitespace) return isFree == false;
    if (isFree == false) return true;
    if (kind == kAtKeyword)
      return isFree == true ? !trial_.failsAlike(with(at, "a"))
                            : !trial_.failsAlike(with(at, "@a"));
    // Any name will do where a rule needs one.
    if (kind == kIdent && atoms_[at].general == "<name>" && isFree == true) return false;
    uint32_t begin = at;
    while (atoms_[at].part != Part::kOther && begin > 0 && tree_[begin - 1].kind == kColon) --begin;
    const bool isName = kind == kFunction && atoms_[at].part == Part::kOther;
    return !trial_.failsAlike(isName ? with(at, "(") : with({begin, tree_.after(at)}, " "));
  }

  const css::Tree& tree_;
  const Trial& trial_;
  std::vector<TokenAtoms> atoms_;
};

}  // namespace

void Clues::moveAnchorToContext() {
  context.insert(context.end(), anchor.begin(), anchor.end());
  anchor.clear();
}

std::vector<uint32_t> Clues::find(const std::vector<std::vector<std::string>>& atoms) const {
  const auto has = [](const std::vector<std::string>& item, const std::string& atom) {
    return std::ranges::find(item, atom) != item.end();
  };
  std::vector<uint32_t> found;
  for (uint32_t index = 0; index < atoms.size() && !anchor.empty(); ++index) {
    if (std::ranges::all_of(anchor,
                            [&](const std::string& atom) { return has(atoms[index], atom); }))
      found.push_back(index);
  }
  const bool hasContext =
      !found.empty() && std::ranges::all_of(context, [&](const std::string& atom) {
        return std::ranges::any_of(atoms, [&](const auto& item) { return has(item, atom); });
      });
  return hasContext ? found : std::vector<uint32_t>();
}

Pattern generalize(std::string_view reduced, const Trial& trial) {
  const css::Tree tree(reduced);
  const Generalizer generalizer(tree, trial);
  const std::vector<TokenAtoms> atoms = atomsOfTokens(tree);
  const bool isLarge = tree.size() > kMaxTokens;
  Pattern pattern;
  std::set<std::string> identities;
  bool isSpecific = false;
  uint32_t anchorItem = 0;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const bool isBracket = tree[at].isOpener() || tree[at].kind == kAtKeyword;
    const std::string& bracket = isBracket ? atoms[at].exact : "";
    const Essence essence = isLarge ? Essence{std::string(tree.text(at)), bracket, bracket, true}
                                    : generalizer.essenceOf(at);
    if (at < kMaxTokens) pattern.text += essence.shown;
    if (essence.identity.empty()) continue;
    identities.insert(essence.identity);
    isSpecific |= essence.isSpecific;
    std::vector<std::string>& anchor = pattern.clues.anchor;
    const uint32_t item = itemOfToken(tree, at);
    if (std::exchange(anchorItem, item) != item) pattern.clues.moveAnchorToContext();
    if (std::ranges::count(anchor, essence.clue) == 0) anchor.push_back(essence.clue);
  }
  pattern.text = cat(trim(pattern.text), isLarge ? "…" : "");
  if (identities.empty() && !tree.items().empty() && isNestedRule(tree.items().back()))
    pattern.clues.anchor = {kNestedAtom};
  // With nothing specific in it, the bug is in the arrangement.
  if (!isSpecific) identities = {pattern.text};
  if (isLarge) identities.insert("<large>");
  pattern.atoms.assign(identities.begin(), identities.end());
  return pattern;
}

}  // namespace fuzzer
