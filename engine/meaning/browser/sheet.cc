#include "engine/meaning/browser/sheet.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/meaning/browser/pseudo.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::ItemKind;
using css::kNone;
using css::TokenKind;

// Chromium does not list the longhands of `all`. These stand for them.
constexpr std::string_view kSampleOfAll = "color display margin-top font-size";

Role roleOfAtRule(std::string_view name) {
  if (isOneOf(name, "media supports container starting-style")) return Role::kCondition;
  if (isOneOf(name, "page position-try")) return Role::kPropertyList;
  if (unprefixed(name) == "keyframes") return Role::kKeyframes;
  if (name == "scope") return Role::kScope;
  if (name == "layer") return Role::kLayer;
  if (name == "namespace") return Role::kNamespace;
  return name == "charset" ? Role::kIgnored : Role::kDefinition;
}

void collectTests(const css::Tree& tree, css::Range range, std::vector<uint32_t>& tests) {
  for (const uint32_t at : tree.components(range)) {
    if (tree[at].kind == TokenKind::kFunction) tests.push_back(at);
    if (tree[at].kind != TokenKind::kOpenParen) continue;
    const std::vector<uint32_t> inner = tree.components(tree.inside(at));
    const auto isLogic = [&](uint32_t token) {
      return tree[token].kind == TokenKind::kIdent && isOneOf(nameAt(tree, token), "not and or");
    };
    const bool isGroup =
        !inner.empty() && (isLogic(inner[0]) ||
                           (tree[inner[0]].isOpener() && (inner.size() == 1 || isLogic(inner[1]))));
    if (isGroup) {
      collectTests(tree, tree.inside(at), tests);
    } else {
      tests.push_back(at);
    }
  }
}

}  // namespace

std::vector<uint32_t> testsIn(const css::Tree& tree, css::Range condition) {
  std::vector<uint32_t> tests;
  collectTests(tree, condition, tests);
  return tests;
}

Sheet::Sheet(std::string_view source, Chromium& chromium) : tree(source), chromium_(chromium) {
  if (isTooDeep()) return;
  parts.resize(tree.items().size());
  kept_.resize(size());
  longhands_.resize(size());
  for (uint32_t index = 0; index < size(); ++index) {
    classify(index);
    const Part& part = parts[index];
    if (part.role == Role::kIgnored || part.role == Role::kJunk || isMisplaced(index)) continue;
    kept_[index] = &askIsKept(index);
    askAboutHead(index);
    if (part.role == Role::kDeclaration && !part.name.starts_with("--")) {
      longhands_[index] = &chromium_.answer(Question::kLonghands, part.name);
    }
    if (part.role == Role::kNamespace) {
      prologue_ += tree.text(item(index).tokens);
      const std::vector<uint32_t> words = tree.components(item(index).head);
      if (words.empty()) continue;
      uint32_t url = words.back();
      if (tree[url].kind == TokenKind::kFunction) url = tree.skipTrivia(tree.inside(url));
      if (url < tree.size())
        namespaces[words.size() > 1 ? tree.value(words[0]) : ""] = tree.value(url);
    }
  }
}

void Sheet::classify(uint32_t index) {
  const css::Item& own = item(index);
  Part& part = parts[index];
  const Part outside;
  const Part& parent = own.parent == kNone ? outside : parts[own.parent];
  part.isInStyleRule = parent.isInStyleRule || parent.role == Role::kStyleRule;
  part.isInScope = parent.isInScope || parent.role == Role::kScope;
  part.hasPseudoElement = parent.hasPseudoElement;
  switch (own.kind) {
    case ItemKind::kInvalid:
      part.role = Role::kJunk;
      part.spelling = spellingOf(tree, own.tokens);
      if (part.spelling.ends_with(" ;")) part.spelling.resize(part.spelling.size() - 2);
      return;
    case ItemKind::kQualifiedRule:
      part.role = parent.role == Role::kKeyframes ? Role::kPropertyList : Role::kStyleRule;
      part.spelling = spellingOf(tree, own.head, Spaces::kCombine);
      for (uint32_t at = own.head.begin; at < own.head.end; ++at) {
        const auto pseudo = pseudoAt(tree, at, own.head.end);
        part.hasPseudoElement |= pseudo && pseudo->kind >= Pseudo::Kind::kElement;
      }
      break;
    case ItemKind::kDeclaration:
      part.name = tree.value(own.tokens.begin);
      if (!part.name.starts_with("--")) part.name = lowercase(part.name);
      part.role = parent.name == "page" && isOneOf(part.name, kPageDescriptors)
                      ? Role::kDescriptor
                      : Role::kDeclaration;
      part.spelling = cat(part.name, ':', spellingOf(tree, own.head), own.isImportant ? "!" : "");
      break;
    case ItemKind::kAtRule:
      part.name = nameAt(tree, own.tokens.begin);
      part.role = parent.name == "page" ? Role::kPropertyList : roleOfAtRule(part.name);
      part.spelling = cat(
          '@', part.name, ' ',
          spellingOf(tree, own.head, part.name == "scope" ? Spaces::kCombine : Spaces::kIgnored));
      break;
  }
  if (parent.role == Role::kDefinition || parent.role == Role::kDescriptor) {
    part.role = Role::kDescriptor;
  }
  if (own.parent != kNone || part.role == Role::kIgnored || part.name == "import") return;
  if (part.role == Role::kLayer && !own.hasBlock()) return;
  isPastImports_ = true;
  isPastNamespaces_ |= part.role != Role::kNamespace;
}

bool Sheet::isMisplaced(uint32_t index) const {
  const Part& part = parts[index];
  const bool isNested = item(index).parent != kNone;
  if (part.role == Role::kNamespace) return isNested || isPastNamespaces_;
  if (part.role == Role::kDefinition && part.name == "import") return isNested || isPastImports_;
  if (part.role != Role::kDeclaration || part.isInStyleRule) return false;
  const Role parent = isNested ? parts[item(index).parent].role : Role::kIgnored;
  return parent != Role::kScope && parent != Role::kPropertyList;
}

// The opening of blocks that stand for the item's ancestors. The end of a text closes them.
std::string Sheet::contextOf(uint32_t index) const {
  std::string context;
  for (uint32_t at = item(index).parent; at != kNone; at = item(at).parent) {
    const Role role = parts[at].role;
    if (role == Role::kCondition || role == Role::kLayer) continue;
    if (role == Role::kStyleRule) return cat(prologue_, "a{", context);
    context.insert(0, cat(role == Role::kScope ? "@scope" : ownText(at), '{'));
  }
  return prologue_ + context;
}

const std::string& Sheet::askIsKept(uint32_t index) {
  const css::Item& own = item(index);
  const Part& part = parts[index];
  const std::string_view whole = tree.text(own.tokens);
  if (part.role == Role::kDeclaration && parts[own.parent].role != Role::kPropertyList) {
    return chromium_.answer(Question::kKeepsDeclaration, whole);
  }
  if (part.role == Role::kDefinition && !part.isInStyleRule) {
    return chromium_.answer(
        part.name == "import" ? Question::kSerializeImport : Question::kSerialize, whole);
  }
  // @property stands or falls as a whole.
  if (part.role == Role::kDescriptor && parts[own.parent].name == "property") {
    return chromium_.answer(Question::kSerialize, tree.text(item(own.parent).tokens));
  }
  const bool isWhole = !own.hasBlock() || part.role == Role::kDescriptor;
  // An empty margin rule is not serialized.
  const std::string_view block = part.role == Role::kPropertyList ? "{color:red}" : "{}";
  return chromium_.answer(Question::kKeepsAfter, contextOf(index),
                          isWhole ? std::string(whole) : cat(ownText(index), block));
}

void Sheet::askAboutHead(uint32_t index) {
  const Part& part = parts[index];
  const css::Range head = item(index).head;
  const auto textAt = [&](uint32_t token) { return tree.text({token, tree.after(token)}); };
  if (part.role == Role::kStyleRule || part.role == Role::kScope) {
    for (uint32_t at = head.begin + 1; at < head.end; ++at) {
      if (tree[at - 1].kind != TokenKind::kColon || tree[at].kind == TokenKind::kColon) continue;
      if (at > 1 && tree[at - 2].kind == TokenKind::kColon) continue;
      // Unlike a rule, selector() forgives nothing. It does not know the sheet's prefixes.
      const std::string_view text = textAt(at);
      if (!prologue_.empty() && contains(text, "|")) continue;
      understood_[at] = &chromium_.answer(Question::kSupports, cat("selector(:", text, ')'));
    }
  }
  if (part.role != Role::kCondition) return;
  for (const uint32_t test : testsIn(tree, head)) {
    std::string text(textAt(test));
    if (part.name == "supports") {
      if (tree.is(test, TokenKind::kFunction, "not")) continue;
      understood_[test] = &chromium_.answer(Question::kSupports, text);
    } else if (part.name == "media" || tree[test].kind == TokenKind::kOpenParen) {
      if (part.name == "container") {
        text =
            replaceAll(replaceAll(lowercase(text), "inline-size", "width"), "block-size", "height");
      }
      // What is unknown stays so under `not`.
      understood_[test] =
          &chromium_.answer(Question::kMatchesMedia, cat(text, " or (not ", text, ')'));
    }
  }
}

void Sheet::readAnswers() {
  for (uint32_t index = 0; index < size(); ++index) {
    Part& part = parts[index];
    const css::Item& own = item(index);
    part.isKept = part.role == Role::kIgnored || (kept_[index] && !kept_[index]->empty());
    part.isLive = part.isKept && (own.parent == kNone || parts[own.parent].isLive);
    if (part.isKept && part.role == Role::kDefinition) part.serialization = *kept_[index];
    part.isPartial =
        std::any_of(understood_.lower_bound(own.head.begin), understood_.lower_bound(own.head.end),
                    [](const auto& entry) { return entry.second->empty(); });
    if (part.role != Role::kDeclaration) continue;
    if (part.name.starts_with("--")) part.longhands = {part.name};
    if (!longhands_[index] || longhands_[index]->empty()) continue;
    for (const auto name : split(part.name == "all" ? kSampleOfAll : *longhands_[index], " ")) {
      part.longhands.emplace_back(name);
    }
  }
}

std::string_view Sheet::ownText(uint32_t index) const { return tree.text(item(index).ownTokens()); }

std::string Sheet::isolated(uint32_t index) const {
  const bool isWhole = !item(index).hasBlock() || parts[index].role == Role::kDefinition;
  std::string text =
      isWhole ? std::string(tree.text(item(index).tokens)) : cat(ownText(index), "{}");
  for (uint32_t at = item(index).parent; at != kNone; at = item(at).parent) {
    text = cat(ownText(at), '{', text, '}');
  }
  return parts[index].role == Role::kNamespace ? text : prologue_ + text;
}

bool Sheet::isUnderstood(uint32_t token) const {
  const auto found = understood_.find(token);
  return found == understood_.end() || !found->second->empty();
}

}  // namespace fuzzer::meaning::browser
