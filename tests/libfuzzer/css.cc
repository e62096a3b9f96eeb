// The tokenizer, the tree and An+B, and what reads any tree: the referee and the tree comparison.
#include <cmath>

#include "engine/css/an_plus_b.h"
#include "engine/css/blank.h"
#include "engine/meaning/tree_difference.h"
#include "engine/referee/referee.h"
#include "tests/libfuzzer/harness.h"

namespace fuzzer {
namespace {

using css::kNone;
using css::Range;
using css::Tree;

bool encloses(Range outer, Range inner) {
  return outer.begin <= inner.begin && inner.begin <= inner.end && inner.end <= outer.end;
}

void checkTokens(const Tree& tree) {
  std::string printed;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const css::Token& token = tree[at];
    require(token.begin == printed.size() && token.begin < token.end, "tokens tile the source");
    printed += tree.source().substr(token.begin, token.end - token.begin);
    require(!isContinuationByte(printed[token.begin]), "a token starts at a character");
    require(encloses({token.begin, token.end}, {token.valueBegin, token.valueEnd}),
            "a value lies in its token");
    require(!token.isEscaped || isUtf8(tree.plainText(at)), "escapes resolve to UTF-8");
    require(!token.isNumeric() || !std::isnan(tree.number(at)), "a numeric token has a number");
    const uint32_t partner = tree.partner(at);
    require(partner >= tree.size() || tree.partner(partner) == at, "brackets pair both ways");
    if (!token.isOpener()) continue;
    if (const auto formula = readAnPlusB(tree, tree.inside(at));
        formula && std::isfinite(formula->step + formula->offset)) {
      const std::string plain =
          cat(fixed(formula->step, 0), std::signbit(formula->offset) ? "n" : "n+",
              fixed(formula->offset, 0));
      const Tree again(plain);
      require(readAnPlusB(again, again.all()) == formula, "An+B reads back from its plain form");
    }
  }
  require(printed == tree.source(), "the tokens print as the source");
}

void checkItems(const Tree& tree) {
  const auto& items = tree.items();
  for (uint32_t index = 0; index < items.size(); ++index) {
    const css::Item& item = items[index];
    require(item.parent == kNone || (item.parent < index && index < items[item.parent].next),
            "an item is among its parent's");
    const Range around = item.parent == kNone ? tree.all() : tree.inside(items[item.parent].block);
    require(!item.tokens.empty() && encloses(around, item.tokens), "an item lies in its block");
    require(encloses(item.ownTokens(), item.head), "a head lies in its item");
    require(item.next == items.size() || item.tokens.end <= items[item.next].tokens.begin,
            "items do not overlap");
    require(itemAt(tree, tree.offset(item.tokens.begin)) == index || item.ownTokens().empty(),
            "an item is found by its offset");
  }
}

void checkVerdict(const Tree& tree) {
  static const Referee referee(SOURCE_DIR);
  const Verdict verdict = referee.judge(tree.source());
  require(verdict.offset <= tree.source().size(), "a verdict points into the source");
  require(isUtf8(verdict.reason), "a reason is UTF-8");
  require(!tree.hasParseErrors() || verdict.validity != Validity::kValid,
          "a parse error is not valid");
  const std::vector<uint32_t> faulty = referee.faultyItems(tree);
  require(faulty.empty() || verdict.validity != Validity::kValid, "valid CSS has no faulty item");
  const std::string blanked = blankItems(tree, faulty, css::Blocks::kDropped);
  require(blanked.size() == tree.source().size() && isUtf8(blanked), "blanking keeps offsets");
}

void checkDifferences(const Tree& tree) {
  // Equal texts are not compared at all, so the copy has a comment in each item.
  std::string commented;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    commented += tree.text(at);
    // Before the string of a url( ), it would start an unquoted URL.
    if (tree[at].kind == css::TokenKind::kWhitespace && tree[at].begin > 8 &&
        !tree.is(at - 1, css::TokenKind::kFunction, "url"))
      commented += "/**/";
  }
  const auto differences = meaning::treeDifferences(tree, Tree(commented));
  require(differences.empty() || tree.hasParseErrors(), "comments beside spaces change nothing");

  // The two sides of a form feed stand for a tool's input and output.
  const std::vector<std::string_view> sides = split(tree.source(), "\f");
  for (const auto& each : meaning::treeDifferences(Tree(sides.front()), Tree(sides.back()))) {
    require(!each.symptom.empty() && isUtf8(each.evidence.reason), "a difference is worded");
    require(each.evidence.offsets.at(0) <= sides.front().size(), "it points into the input");
  }
}

}  // namespace

void exercise(std::string_view text) {
  const Tree tree(text);
  checkTokens(tree);
  checkItems(tree);
  checkItems(Tree(text, css::Entry::kBlockContents));
  checkVerdict(tree);
  checkDifferences(tree);
}

}  // namespace fuzzer
