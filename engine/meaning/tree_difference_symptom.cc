#include "engine/meaning/tree_difference_symptom.h"

#include <array>
#include <optional>

#include "engine/base/text.h"
#include "engine/meaning/tree_difference_words.h"

namespace fuzzer::meaning {
namespace {

using css::ItemKind;
using enum css::TokenKind;
using Symptom = std::optional<std::string>;

bool isSign(std::string_view text) { return text == "+" || text == "-"; }

bool areSame(const Atom* a, const Atom* b) {
  return a == nullptr || b == nullptr ? a == b : isSameToken(*a, *b);
}

bool isProperPrefix(std::string_view part, std::string_view whole) {
  return !part.empty() && part.size() < whole.size() &&
         equalsIgnoringCase(whole.substr(0, part.size()), part);
}

std::string_view textOf(const Side& side) {
  return side.atom() != nullptr ? side.tree.text(side.atom()->tokens) : "";
}

// What a string or url holds does not count.
bool hasEscapedName(const css::Tree& tree, css::Range range) {
  for (uint32_t at = range.begin; at < range.end; ++at) {
    if (tree[at].isEscaped && tree[at].kind != kString && tree[at].kind != kUrl) return true;
  }
  return false;
}

// Each rule recognises one kind of mistake. Those that name a cause come before those that can only
// name an effect, because one cause has many effects.
class Diagnosis {
 public:
  Diagnosis(const Side& input, const Side& output)
      : input_(input),
        output_(output),
        before_(input.atom()),
        after_(output.atom()),
        was_(textOf(input)),
        is_(textOf(output)),
        place_(placeOf(input.tree, input.item, input.token())) {}

  std::string symptom() const {
    constexpr std::array kRules = {
        &Diagnosis::ofOwnName,   &Diagnosis::ofCase,    &Diagnosis::ofLineComment,
        &Diagnosis::ofNamespace, &Diagnosis::ofComment, &Diagnosis::ofSelector,
        &Diagnosis::ofSplit,     &Diagnosis::ofEscape,  &Diagnosis::ofSpacing};
    for (const auto rule : kRules) {
      if (Symptom found = (this->*rule)()) return *found;
    }
    return ofEffect();
  }

 private:
  bool isSelector() const { return place_ == kInSelector; }
  bool isMediaQuery() const { return place_ == kInMediaQuery; }
  // Tools read the other preludes much as they read values, with the same faults.
  std::string where() const {
    return cat(" in ", isSelector() || isMediaQuery() ? place_ : kInValue);
  }
  bool differsInSpaceOnly() const {
    return before_ != nullptr && areSame(before_, after_) && before_->isSpaced != after_->isSpaced;
  }

  Symptom ofOwnName() const {
    const ItemKind kind = input_.item.kind;
    if (input_.at > 0) return std::nullopt;
    if (kind == ItemKind::kAtRule) {
      return contains(was_, "\\") ? "splits an at-rule's name at an escape"
                                  : "rewrites an at-rule's name";
    }
    if (kind != ItemKind::kDeclaration) return std::nullopt;
    const bool isDashed = before_->name.starts_with("--");
    if (before_->isCaseless || before_->name.size() != after_->name.size()) {
      return "rewrites a declaration's name";
    }
    return cat("changes the case of ", isDashed ? "a custom property" : "a font feature value",
               "'s name");
  }

  Symptom ofCase() const {
    if (before_ == nullptr || after_ == nullptr || before_->kind != after_->kind ||
        before_->name == after_->name || areSame(before_, after_) ||
        !equalsIgnoringCase(before_->name, after_->name)) {
      return std::nullopt;
    }
    const bool isEscaped = hasEscapedName(input_.tree, before_->tokens);
    return cat("changes the case of ", isEscaped ? "an escaped name" : nounAt(input_), " in ",
               place_);
  }

  Symptom ofLineComment() const {
    const css::Tree& tree = input_.tree;
    for (uint32_t at = input_.item.head.begin; at <= input_.token() && at + 1 < tree.size(); ++at) {
      if (tree.isDelim(at, '/') && tree.text(at + 1).starts_with('/')) {
        return cat("takes two slashes for a comment", where());
      }
    }
    return std::nullopt;
  }

  Symptom ofNamespace() const {
    if (!isSelector() || before_ == nullptr) return std::nullopt;
    const Atom* bar = before_->kind == kDelim && was_ != "|" ? input_.atom(1) : before_;
    if (bar == nullptr || bar->kind != kDelim || bar->name != "|") return std::nullopt;
    return "misplaces a namespace bar in a selector";
  }

  // In values a comment is too often a bystander to be blamed before all else.
  Symptom ofComment() const {
    if (!isMediaQuery() || !hasMisleadingComment()) return std::nullopt;
    return cat("reads a comment's contents as CSS", where());
  }

  Symptom ofSelector() const {
    if (before_ == nullptr) return std::nullopt;
    const bool isInSelector =
        before_->dialect == Dialect::kSelector || before_->dialect == Dialect::kAttribute;
    if (isInSelector && input_.item.kind == ItemKind::kAtRule && !isSelector()) {
      return "breaks a selector in an at-rule's prelude";
    }
    if (before_->dialect == Dialect::kAttribute && hasEscapedName(input_.tree, withNext())) {
      return "misquotes an attribute selector that has an escape";
    }
    return std::nullopt;
  }

  Symptom ofSplit() const {
    if (before_ == nullptr || !isProperPrefix(is_, was_)) return std::nullopt;
    if (isSign(is_) && input_.tree[input_.token()].isNumeric()) {
      return cat("splits a sign from its number", where());
    }
    if (before_->kind != kFunction || was_.size() != is_.size() + 1 || contains(was_, "\\")) {
      return std::nullopt;
    }
    if (before_->dialect == Dialect::kCondition) return "turns a function into a keyword";
    return cat("splits a ", was_.starts_with("--") ? "custom " : "",
               "function's name from its bracket");
  }

  Symptom ofEscape() const {
    if (before_ == nullptr) return std::nullopt;
    css::Range suspects = before_->tokens;
    if (differsInSpaceOnly() && input_.at > 0) suspects = input_.atoms[input_.at - 1].tokens;
    if (!hasEscapedName(input_.tree, suspects)) return std::nullopt;
    const std::string_view text = input_.tree.text(suspects);
    for (size_t at = 1; at < text.size(); ++at) {
      if (isSpace(text[at]) && isHexDigit(text[at - 1])) {
        return cat("takes the space that ends an escape for a separator", where());
      }
    }
    return cat("takes an escaped character for punctuation", where());
  }

  Symptom ofSpacing() const {
    if (before_ == nullptr || after_ == nullptr) return std::nullopt;
    if (before_->dialect == Dialect::kSyntax && differsInSpaceOnly()) {
      return "adds a space inside a type's syntax";
    }
    if (isSign(was_) &&
        (isProperPrefix(was_, is_) || (differsInSpaceOnly() && before_->isSpaced))) {
      return cat("joins a sign to its neighbour", where());
    }
    if (differsInSpaceOnly()) {
      if (isSign(was_)) return cat("turns a sign into an operator", where());
      return cat(after_->isSpaced ? "adds" : "drops", " a space that counts", where());
    }
    if (areSame(before_, after_)) return cat("changes whether a number is an integer", where());
    return std::nullopt;
  }

  std::string ofEffect() const {
    if (isMediaQuery()) {
      return hasEscapedName(input_.tree, input_.item.head)
                 ? cat("takes an escaped character for punctuation", where())
                 : "garbles a media query";
    }
    // A bracket that the end of the input closes has no token.
    const bool isLiteral =
        before_ != nullptr && (before_->notation != Notation::kNone || before_->kind == kUrl ||
                               (!was_.empty() && input_.tree[input_.token()].isNumeric()));
    if (!isLiteral && was_ != "," && hasMisleadingComment()) {
      return cat("reads a comment's contents as CSS", where());
    }
    if (before_ == nullptr && after_ == nullptr) return "changes whether an at-rule has a block";
    if (before_ == nullptr) return cat("adds ", nounAt(output_), where());
    if (!isLiteral) {
      if (areSame(input_.atom(1), after_) || after_ == nullptr) {
        const bool endsArguments = before_->kind == kComma && after_ != nullptr;
        return cat("drops ", nounAt(input_), endsArguments ? " between brackets" : where());
      }
      if (areSame(before_, output_.atom(1))) return cat("adds ", nounAt(output_), where());
      if (isProperPrefix(was_, is_)) {
        return cat("joins ", nounAt(input_), " to what follows", where());
      }
    }
    return cat("rewrites ", nounAt(input_), where());
  }

  bool hasMisleadingComment() const {
    const css::Range head = input_.item.head;
    for (uint32_t at = head.begin; at < head.end; ++at) {
      if (input_.tree[at].kind == kComment &&
          input_.tree.text(at).find_first_of("(){}[]'\";,") != std::string_view::npos) {
        return true;
      }
    }
    return false;
  }

  css::Range withNext() const {
    const Atom* next = input_.atom(1);
    return {before_->tokens.begin, (next != nullptr ? next : before_)->tokens.end};
  }

  static std::string_view nounAt(const Side& side) {
    if (side.atom()->notation == Notation::kAnPlusB) return "An+B";
    if (side.atom()->notation == Notation::kUnicodeRange) return "a unicode range";
    return nounOf(side.tree, side.token());
  }

  const Side& input_;
  const Side& output_;
  const Atom* before_;
  const Atom* after_;
  std::string_view was_;
  std::string_view is_;
  std::string_view place_;
};

}  // namespace

std::string symptomOf(const Side& input, const Side& output) {
  return Diagnosis(input, output).symptom();
}

}  // namespace fuzzer::meaning
