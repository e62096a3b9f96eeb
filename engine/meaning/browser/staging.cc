#include "engine/meaning/browser/staging.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"
#include "engine/meaning/browser/feature_query.h"
#include "engine/meaning/browser/pseudo.h"
#include "engine/meaning/browser/witnesses.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::kNone;
using css::Range;
using css::TokenKind;

constexpr uint32_t kMaxPieces = 24;
constexpr std::string_view kAlways = "@media all";
constexpr std::string_view kNever = "@media not all";

// A form control is in exactly one state of each pair.
constexpr std::string_view kControls = "button,fieldset,form,input,select,textarea";
const std::map<std::string, std::string> kOpposites = {
    {"enabled", "disabled"}, {"optional", "required"}, {"valid", "invalid"}};

std::string stateSelector(std::string_view name) { return cat('[', kStatePrefix, name, ']'); }

class Stager {
 public:
  Stager(const Sheet& sheet, uint32_t side, const Pretence& pretence)
      : sheet_(sheet), tree_(sheet.tree), side_(side), pretence_(pretence) {}

  std::vector<std::string> run() {
    // Of two @keyframes with one name, the later replaces the earlier.
    for (uint32_t index = 0; index < sheet_.size(); ++index) {
      const Part& part = sheet_.parts[index];
      if (part.isLive && part.role == Role::kKeyframes) lastKeyframes_[keyframesKey(index)] = index;
    }
    std::vector<bool> isMarked(sheet_.size());
    const uint32_t itemsPerPiece = std::max(4 * kSmallSheet, sheet_.size() / kMaxPieces);
    uint32_t nextCut = itemsPerPiece;
    for (uint32_t index = 0; index < sheet_.size();) {
      const css::Item& item = sheet_.item(index);
      const Part& part = sheet_.parts[index];
      if (item.parent == kNone && index >= nextCut && sheet_.namespaces.empty()) {
        cutBefore(item.tokens.begin);
        nextCut = index + itemsPerPiece;
      }
      dropStraySemicolonsBefore(index);
      if (isLeftOut(index)) {
        replace(item.tokens, "");
      } else if (part.isLive && part.role == Role::kDeclaration) {
        const Range start{item.tokens.begin, item.tokens.begin};
        if (!isMarked[item.parent])
          replace(start, cat("--reached-", markerOf(side_, item.parent), ":1;"));
        isMarked[item.parent] = true;
        if (part.hasPseudoElement && unprefixed(part.name) == "transform") {
          // The page can read this where it cannot read the property.
          replace(start, cat("--staged-transform:", tree_.text(item.head),
                             item.isImportant ? "!important;" : ";"));
        }
      } else if (part.isLive && item.hasBlock()) {
        rewriteHead(index);
        ++index;
        continue;
      }
      index = item.next;
    }
    cutBefore(tree_.size());
    return std::move(pieces_);
  }

 private:
  // Calls come in source order.
  void replace(Range range, std::string_view text) {
    out_ += tree_.text({copied_, range.begin});
    out_ += text;
    copied_ = range.end;
  }

  void cutBefore(uint32_t token) {
    replace({token, token}, "");
    pieces_.push_back(std::exchange(out_, {}));
  }

  // The spec skips them in any block. In a list of rules, Chromium drops the next rule with them.
  void dropStraySemicolonsBefore(uint32_t index) {
    const css::Item& item = sheet_.item(index);
    if (item.parent == kNone) return;
    const auto known =
        endsOfLastChild_.try_emplace(item.parent, sheet_.item(item.parent).block + 1).first;
    for (uint32_t at = std::exchange(known->second, item.tokens.end); at < item.tokens.begin;
         ++at) {
      if (tree_[at].kind == TokenKind::kSemicolon) replace({at, at + 1}, "");
    }
  }

  std::string keyframesKey(uint32_t index) const {
    std::string key = tree_.value(tree_.skipTrivia(sheet_.item(index).head));
    for (uint32_t at = sheet_.item(index).parent; at != kNone; at = sheet_.item(at).parent) {
      if (sheet_.parts[at].role == Role::kCondition) key += sheet_.parts[at].spelling;
      if (sheet_.parts[at].role == Role::kLayer) key += cat(' ', at);
    }
    return key;
  }

  // What a property list refuses must not come alive in a style rule.
  bool isLeftOut(uint32_t index) const {
    const Part& part = sheet_.parts[index];
    if (part.isLive && part.role == Role::kKeyframes) {
      return lastKeyframes_.at(keyframesKey(index)) != index;
    }
    const uint32_t parent = sheet_.item(index).parent;
    if (parent == kNone || (part.isLive && part.role != Role::kDescriptor)) return false;
    const Role outer = sheet_.parts[parent].role;
    return outer == Role::kPropertyList || outer == Role::kKeyframes;
  }

  void rewriteHead(uint32_t index) {
    const Part& part = sheet_.parts[index];
    const css::Item& item = sheet_.item(index);
    if (part.role == Role::kStyleRule || part.role == Role::kScope) rewriteSelectors(index);
    if (part.role == Role::kKeyframes) replace(item.ownTokens(), kAlways);
    if (part.role == Role::kPropertyList) {
      std::vector<std::string> selectors;
      for (const std::string& label : labelsOf(sheet_, index)) {
        selectors.push_back(cat("*|*[", kRuleAttribute, '=', cssString(label), ']'));
      }
      replace(item.ownTokens(), join(selectors, ","));
    }
    if (part.role != Role::kCondition) return;
    if (pretence_.forced.contains(part.spelling)) {
      replace(item.ownTokens(), kAlways);
    } else if (part.name == "starting-style") {
      replace(item.ownTokens(), kNever);
    } else if (part.name == "media" && !pretence_.features.empty()) {
      rewriteMedia(item.head);
    }
  }

  void rewriteSelectors(uint32_t index) {
    const Part& part = sheet_.parts[index];
    const Range head = sheet_.item(index).head;
    // Where a scope's limit starts, `:scope` and `&` are its root.
    uint32_t scoped = part.isInScope ? head.begin : head.end;
    if (part.role == Role::kScope && !part.isInScope) {
      for (const uint32_t at : tree_.components(head)) {
        if (tree_[at].kind == TokenKind::kIdent) scoped = at;
      }
    }
    for (uint32_t at = head.begin; at < head.end;) {
      const auto pseudo = pseudoAt(tree_, at, head.end);
      if (!pseudo) {
        if (tree_.isDelim(at, '&') && at < scoped && !part.isInStyleRule) {
          replace({at, at + 1}, cat(":where(", stateSelector("root"), ')'));
        }
        ++at;
        continue;
      }
      const std::string text = standInFor(*pseudo, at, at < scoped);
      if (!text.empty()) replace({at, pseudo->end}, text);
      at = text.empty() && pseudo->kind == Pseudo::Kind::kStructural ? pseudo->token + 1
                                                                     : pseudo->end;
    }
  }

  std::string standInFor(const Pseudo& pseudo, uint32_t colon, bool isUnscoped) const {
    if (pseudo.name == "scope" && isUnscoped) return stateSelector("root");
    if (pseudo.kind == Pseudo::Kind::kHiddenElement) {
      const bool hasHost =
          colon > 0 && tree_[colon - 1].kind != TokenKind::kComma && isCompoundEnd(colon - 1);
      return cat(hasHost ? ">" : "*>", pseudo.standIn);
    }
    if (pseudo.kind != Pseudo::Kind::kState || !sheet_.isUnderstood(pseudo.token)) return "";
    if (const auto opposite = kOpposites.find(pseudo.name); opposite != kOpposites.end()) {
      return cat(":is(:where([", pseudo.standIn, "],", kControls, "):not(",
                 stateSelector(opposite->second), "))");
    }
    if (pseudo.name == "read-only") return cat(":not(", stateSelector("read-write"), ')');
    if (pseudo.name == "any-link") {
      return cat(":is(", stateSelector("link"), ',', stateSelector("visited"), ')');
    }
    return cat('[', pseudo.standIn, ']');
  }

  bool isCompoundEnd(uint32_t at) const {
    while (at > 0 && tree_[at].kind == TokenKind::kComment) --at;
    const TokenKind kind = tree_[at].kind;
    return kind == TokenKind::kIdent || kind == TokenKind::kHash ||
           kind == TokenKind::kCloseParen || kind == TokenKind::kCloseSquare ||
           tree_.isDelim(at, '*') || tree_.isDelim(at, '&');
  }

  void rewriteMedia(Range head) {
    const auto& features = pretence_.features;
    for (const uint32_t at : tree_.components(head)) {
      if (features.contains("type")) {
        if (tree_.is(at, TokenKind::kIdent, "print")) replace({at, at + 1}, "screen ");
        if (tree_.is(at, TokenKind::kIdent, "screen")) replace({at, at + 1}, "print ");
      }
      for (const uint32_t test : testsIn(tree_, {at, tree_.after(at)})) {
        const auto query = FeatureQuery::read(tree_, test, kMediaFontSize);
        if (!query || !features.contains(query->feature) || !sheet_.isUnderstood(test)) continue;
        replace({test, tree_.after(test)},
                query->passes(features.at(query->feature)) ? "(width>=0)" : "(width<0)");
      }
    }
  }

  const Sheet& sheet_;
  const css::Tree& tree_;
  uint32_t side_;
  const Pretence& pretence_;
  std::map<std::string, uint32_t> lastKeyframes_;
  std::map<uint32_t, uint32_t> endsOfLastChild_;
  std::vector<std::string> pieces_;
  std::string out_;
  uint32_t copied_ = 0;
};

}  // namespace

std::vector<std::string> staged(const Sheet& sheet, uint32_t side, const Pretence& pretence) {
  return Stager(sheet, side, pretence).run();
}

}  // namespace fuzzer::meaning::browser
