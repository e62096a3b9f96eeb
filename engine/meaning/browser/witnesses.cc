#include "engine/meaning/browser/witnesses.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/css/an_plus_b.h"
#include "engine/meaning/browser/pseudo.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::kNone;
using css::Range;
using css::TokenKind;
using Chains = std::vector<Chain>;

constexpr size_t kMaxPerSelector = 12;
constexpr size_t kMaxPerRule = 96;
constexpr size_t kMaxSteps = 32;
constexpr size_t kMaxRelatives = 4;
constexpr double kMaxPosition = 40;

// Minifiers lower :dir(rtl) to a list of these, so direction and language go together.
constexpr std::string_view kRightToLeft =
    "ae ar arc bcc bqi ckb dv fa glk he ku mzn nqo pnb ps sd ug ur yi";

Chains only(Step step) { return {Chain{std::move(step)}}; }

Chains withAttribute(std::string_view name, std::string value) {
  return only({.attributes = {{std::string(name), std::move(value)}}});
}

Chains root() { return only({.tag = "html", .attributes = {{cat(kStatePrefix, "root"), ""}}}); }

void append(Chains& chains, const Chains& more) {
  chains.insert(chains.end(), more.begin(), more.end());
}

// Each option with the first chain and each chain with the first option, which avoids a product.
Chains combined(const Chains& chains, const Chains& options) {
  Chains out;
  const auto add = [&](const Chain& a, const Chain& b) {
    if (out.size() >= kMaxPerSelector || a.size() + b.size() > kMaxSteps) return;
    if (a.back().relatives.size() + b.back().relatives.size() > kMaxRelatives) return;
    if (auto both = overlap(a, b)) out.push_back(std::move(*both));
  };
  for (size_t i = 0; i < chains.size(); ++i) {
    for (size_t j = 0; j < options.size(); ++j) {
      if (i == 0 || j == 0 || out.empty() || chains.size() * options.size() <= 6) {
        add(chains[i], options[j]);
      }
    }
  }
  return out.empty() ? chains : out;
}

class SelectorReader {
 public:
  // `nest` and `scope` are what `&` and `:scope` stand for.
  SelectorReader(const Sheet& sheet, const Chains& nest, const Chains& scope)
      : sheet_(sheet), tree_(sheet.tree), nest_(nest), scope_(scope) {}

  // Selectors that mention neither are relative to `nest`, if `isNested`.
  Chains list(Range range, bool isNested = false) const {
    std::vector<Chains> each;
    for (const Range part : tree_.splitAtCommas(range)) {
      const Range selector = tree_.trimmed(part);
      if (selector.empty()) continue;
      each.push_back(complex(selector, isNested && isRelative(selector) ? nest_ : Chains{{}}));
    }
    // The best of each comes first, as later ones may be cut off.
    Chains out;
    for (size_t rank = 0; rank < kMaxPerSelector; ++rank) {
      for (Chains& chains : each) {
        if (rank >= chains.size() || (rank > 0 && out.size() >= kMaxPerRule)) continue;
        out.push_back(std::move(chains[rank]));
      }
    }
    return out;
  }

 private:
  char combinatorAt(uint32_t at) const {
    for (const char mark : {'>', '+', '~'}) {
      if (tree_.isDelim(at, mark)) return mark;
    }
    return 0;
  }

  bool isRelative(Range selector) const {
    if (combinatorAt(selector.begin)) return true;
    for (uint32_t at = selector.begin; at < selector.end; ++at) {
      if (tree_.isDelim(at, '&')) return false;
      const auto pseudo = &nest_ == &scope_ ? pseudoAt(tree_, at, selector.end) : std::nullopt;
      if (pseudo && pseudo->name == "scope") return false;
    }
    return true;
  }

  Chains complex(Range range, Chains chains) const {
    if (chains.size() > kMaxPerSelector) chains.resize(kMaxPerSelector);
    char pending = ' ';
    const auto beginStep = [&](char combinator) {
      Step step{.combinator = combinator};
      if (const auto space = sheet_.namespaces.find(""); space != sheet_.namespaces.end()) {
        step.space = space->second;
      }
      for (Chain& chain : chains) {
        if (chain.size() < kMaxSteps) chain.push_back(step);
      }
      pending = 0;
    };
    for (uint32_t at = range.begin; at < range.end;) {
      if (tree_[at].isTrivia() || combinatorAt(at)) {
        if (combinatorAt(at)) pending = combinatorAt(at);
        if (!pending && tree_[at].kind == TokenKind::kWhitespace) pending = ' ';
        ++at;
        continue;
      }
      if (pending) beginStep(pending);
      if (const auto pseudo = pseudoAt(tree_, at, range.end)) {
        if (pseudo->kind == Pseudo::Kind::kHiddenElement) beginStep('>');
        chains = combined(chains, optionsFor(*pseudo));
        at = pseudo->end;
      } else if (tree_.isDelim(at, '|') || (at + 1 < range.end && tree_.isDelim(at + 1, '|'))) {
        const bool hasPrefix = !tree_.isDelim(at, '|');
        const auto known = sheet_.namespaces.find(tree_.value(at));
        std::optional<std::string> space;
        if (!hasPrefix) space = "";
        if (tree_[at].kind == TokenKind::kIdent && known != sheet_.namespaces.end()) {
          space = known->second;
        }
        for (Chain& chain : chains) chain.back().space = space;
        at += hasPrefix ? 2 : 1;
      } else if (tree_.isDelim(at, '.') && at + 1 < range.end) {
        for (Chain& chain : chains) chain.back().classes.insert(tree_.value(at + 1));
        at = tree_.after(at + 1);
      } else {
        chains = combined(chains, optionsAt(at));
        at = tree_.after(at);
      }
    }
    std::erase_if(chains, [](const Chain& chain) { return chain.empty(); });
    return chains;
  }

  Chains optionsAt(uint32_t at) const {
    switch (tree_[at].kind) {
      case TokenKind::kIdent:
        return only({.tag = tree_.value(at)});
      case TokenKind::kHash:
        return withAttribute("id", tree_.value(at));
      case TokenKind::kOpenSquare:
        return attribute(tree_.components(tree_.inside(at)));
      default:
        return tree_.isDelim(at, '&') ? nest_ : Chains{};
    }
  }

  Chains attribute(const std::vector<uint32_t>& words) const {
    const auto equals =
        std::ranges::find_if(words, [&](uint32_t at) { return tree_.isDelim(at, '='); });
    const auto named =
        std::find_if(std::make_reverse_iterator(equals), words.rend(),
                     [&](uint32_t at) { return tree_[at].kind == TokenKind::kIdent; });
    if (named == words.rend()) return {};
    const std::string name = nameAt(tree_, *named);
    if (words.end() - equals < 2) return withAttribute(name, "");
    const std::string value = tree_.value(equals[1]);
    if (name == "dir" && value == "rtl")
      return only({.attributes = {{"lang", "ar"}, {name, value}}});
    const std::string_view kind = tree_.text(equals[-1]);
    std::vector<std::string> values = {value};
    if (kind == "~") values.push_back(cat("x ", value, " x"));
    if (kind == "|") values.push_back(value + "-x");
    if (kind == "^" || kind == "*") values.push_back(value + "x");
    if (kind == "$" || kind == "*") values.push_back("x" + value);
    if (words.end() - equals > 2) {
      std::string flipped = value;
      for (char& c : flipped) c = c == toLower(c) ? toUpper(c) : toLower(c);
      values.push_back(flipped);
    }
    Chains options;
    for (const std::string& each : values) {
      append(options, name == "class" ? only({.classes = {each}}) : withAttribute(name, each));
    }
    return options;
  }

  Chains optionsFor(const Pseudo& pseudo) const {
    const std::string& name = pseudo.name;
    if (pseudo.kind == Pseudo::Kind::kElement) return only({.pseudoElement = pseudo.standIn});
    if (pseudo.kind == Pseudo::Kind::kHiddenElement) return only({.tag = pseudo.standIn});
    if (name == "root") return root();
    if (name == "scope") return scope_;
    if (name == "read-only") return {};
    if (name == "any-link") {
      Chains options = withAttribute(cat(kStatePrefix, "link"), "");
      append(options, withAttribute(cat(kStatePrefix, "visited"), ""));
      return options;
    }
    if (pseudo.kind == Pseudo::Kind::kState) return withAttribute(pseudo.standIn, "");
    if (isOneOf(name, "is where any")) return list(pseudo.arguments);
    if (name == "empty") return only({.isEmpty = true});
    if (name == "not" || name == "has") {
      Chains options = name == "not" ? only({}) : Chains{};
      for (Chain& chain : list(pseudo.arguments)) {
        const bool isFlat =
            std::ranges::all_of(chain, [](const Step& step) { return step.relatives.empty(); });
        if (name == "not")
          options.push_back(std::move(chain));
        else if (isFlat)
          append(options, only({.relatives = {std::move(chain)}}));
      }
      return options;
    }
    return name == "lang" || name == "dir" ? languages(pseudo) : positions(pseudo);
  }

  Chains languages(const Pseudo& pseudo) const {
    Chains options;
    for (const uint32_t at : tree_.components(pseudo.arguments)) {
      if (tree_[at].kind == TokenKind::kComma) continue;
      std::string language = nameAt(tree_, at);
      if (pseudo.name == "dir") language = language == "rtl" ? "ar" : "en";
      const bool isRightToLeft = isOneOf(split(language, "-")[0], kRightToLeft);
      append(options,
             only({.attributes = {{"lang", language}, {"dir", isRightToLeft ? "rtl" : "ltr"}}}));
    }
    return options;
  }

  Chains positions(const Pseudo& pseudo) const {
    const bool isOfType = pseudo.name.ends_with("type");
    if (pseudo.name.starts_with("only")) {
      return only({.position = 1, .positionFromEnd = 1, .hasLikeSiblings = isOfType});
    }
    Range formula = pseudo.arguments;
    Chains filter;
    for (const uint32_t at : tree_.components(pseudo.arguments)) {
      if (!tree_.is(at, TokenKind::kIdent, "of")) continue;
      filter = list({at + 1, formula.end});
      formula.end = at;
      break;
    }
    const css::AnPlusB nth = css::readAnPlusB(tree_, formula).value_or(css::AnPlusB{0, 1});
    Chains options;
    for (uint32_t position = 1; position <= kMaxPosition && options.size() < 3; ++position) {
      const double distance = position - nth.offset;
      const double turns = distance == 0 ? 0 : distance / nth.step;
      if (turns < 0 || !std::isfinite(turns) || turns != std::floor(turns)) continue;
      Step step{.hasLikeSiblings = isOfType || !filter.empty()};
      (contains(pseudo.name, "last") ? step.positionFromEnd : step.position) = position;
      options.push_back({step});
    }
    return combined(options, filter);
  }

  const Sheet& sheet_;
  const css::Tree& tree_;
  const Chains& nest_;
  const Chains& scope_;
};

// The roots of the scope, and then places beyond its limit.
Chains scopeWitnesses(const Sheet& sheet, uint32_t index, const SelectorReader& reader,
                      const Chains& outer) {
  const Part& part = sheet.parts[index];
  Chains roots = outer;
  bool isLimit = false;
  for (const uint32_t at : sheet.tree.components(sheet.item(index).head)) {
    if (sheet.tree[at].kind != TokenKind::kOpenParen) {
      isLimit = true;
    } else if (isLimit) {
      append(roots, SelectorReader(sheet, roots, roots).list(sheet.tree.inside(at), true));
    } else {
      roots = reader.list(sheet.tree.inside(at), part.isInStyleRule || part.isInScope);
    }
  }
  return roots;
}

}  // namespace

std::vector<std::string> labelsOf(const Sheet& sheet, uint32_t propertyList) {
  const css::Item& item = sheet.item(propertyList);
  const css::Tree& tree = sheet.tree;
  if (item.kind == css::ItemKind::kAtRule) {
    std::string label = cat('@', sheet.parts[propertyList].name, ' ');
    for (const uint32_t at : tree.components(item.head)) {
      const bool isPseudo = tree[at - 1].kind == TokenKind::kColon;
      label += isPseudo ? nameAt(tree, at) : tree.plainText(at);
    }
    return {std::string(trim(label))};
  }
  const std::string name = tree.value(tree.skipTrivia(sheet.item(item.parent).head));
  std::vector<std::string> labels;
  for (const Range offset : tree.splitAtCommas(item.head)) {
    std::string label = "@keyframes " + name;
    for (const uint32_t at : tree.components(offset)) {
      const std::string word = tree[at].isNumeric() ? "" : nameAt(tree, at);
      if (!word.empty() && word != "from" && word != "to") {
        label += ' ' + word;
        continue;
      }
      double percent = word == "to" ? 100 : 0;
      if (word.empty()) percent = tree.number(at);
      label += cat(' ', numberText(std::round(std::clamp(percent, -1e4, 1e4) * 100) / 100), '%');
    }
    labels.push_back(std::move(label));
  }
  return labels;
}

std::vector<Chains> witnessesOf(const Sheet& sheet) {
  std::vector<Chains> witnesses(sheet.size());
  const Chains top = root();
  const auto nearest = [&](uint32_t index, std::initializer_list<Role> roles) -> const Chains& {
    for (uint32_t at = sheet.item(index).parent; at != kNone; at = sheet.item(at).parent) {
      if (std::ranges::count(roles, sheet.parts[at].role) > 0) return witnesses[at];
    }
    return top;
  };
  for (uint32_t index = 0; index < sheet.size(); ++index) {
    const Part& part = sheet.parts[index];
    if (!part.isLive || !sheet.item(index).hasBlock()) continue;
    const Chains& nest = nearest(index, {Role::kStyleRule, Role::kScope, Role::kPropertyList});
    const SelectorReader reader(sheet, nest, nearest(index, {Role::kScope}));
    if (part.role == Role::kStyleRule) {
      witnesses[index] = reader.list(sheet.item(index).head, &nest != &top);
    } else if (part.role == Role::kScope) {
      witnesses[index] = scopeWitnesses(sheet, index, reader, nest);
    } else if (part.role == Role::kPropertyList) {
      for (std::string& label : labelsOf(sheet, index)) {
        const Chain own = withAttribute(kRuleAttribute, std::move(label))[0];
        witnesses[index].push_back(&nest == &top || nest.empty() ? own : joined(nest[0], own));
      }
    } else if (&nest != &top) {
      witnesses[index] = nest;
    }
  }
  return witnesses;
}

}  // namespace fuzzer::meaning::browser
