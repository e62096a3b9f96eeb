#include "engine/referee/wording.h"

#include <algorithm>

#include "engine/base/text.h"

namespace fuzzer::referee {
namespace {

using css::ItemKind;
using enum css::TokenKind;

constexpr std::string_view kSyntaxUrl = "https://drafts.csswg.org/css-syntax-3/#parsing";
constexpr std::string_view kErrorsUrl = "https://drafts.csswg.org/css-syntax-3/#error-handling";
constexpr std::string_view kSelectorsUrl = "https://drafts.csswg.org/selectors-4/#grammar";
constexpr std::string_view kVendorUrl = "https://drafts.csswg.org/css2/#vendor-keywords";
constexpr std::string_view kForgivingUrl =
    "https://drafts.csswg.org/selectors-4/#forgiving-selector";
constexpr size_t kLongestQuotation = 48;

std::string_view urlOf(const Definition* definition, std::string_view otherwise) {
  const bool hasUrl = definition != nullptr && !definition->entry->urls.empty();
  return hasUrl ? definition->entry->urls.front() : otherwise;
}

// The start of the text, on one line.
std::string quote(std::string_view text) {
  text = trim(text);
  size_t size = std::min({text.size(), text.find_first_of("\n\r\f"), kLongestQuotation});
  while (size < text.size() && isContinuationByte(text[size])) --size;
  return cat('`', printable(text.substr(0, size)), size < text.size() ? "…`" : "`");
}

std::string parseError(const css::Tree& tree, uint32_t at) {
  const css::Token& token = tree[at];
  if (token.kind == kComment) return "a comment is not closed";
  if (token.kind == kString || token.kind == kBadString) return "a string is not closed";
  if (token.kind == kUrl) return "a url is not closed";
  if (token.kind == kBadUrl) return "a url without quotes holds a character that needs them";
  if (token.isOpener()) return cat(quote(tree.text(at)), " is not closed");
  return token.isCloser() ? cat(quote(tree.text(at)), " closes nothing")
                          : "a backslash escapes nothing";
}

// Words a fault that lies in an item.
class ItemFault {
 public:
  ItemFault(const Fault& fault, const Terms& terms, const grammar::Grammar& grammar)
      : fault_(fault),
        terms_(terms),
        tree_(terms.tree()),
        item_(tree_.items()[fault.item]),
        name_(lowercase(terms[item_.tokens.begin].name)),
        subject_(findSubject(grammar)) {}

  std::string reason() const {
    switch (fault_.kind) {
      case FaultKind::kComplaint:
        return cat(quote(tree_.text(tree_.trimmed(fault_.trace.complaint.range))), ' ',
                   fault_.trace.complaint.text, ", in ", place());
      case FaultKind::kLacks:
        return cat(quotedName(), " needs the descriptor `", fault_.trace.declared->declaredName(),
                   '`');
      case FaultKind::kVendor:
        return cat(quote(terms_[fault_.at].name), " is a vendor extension");
      case FaultKind::kForgiven:
        return cat("a forgiving list in ", place(), " has an invalid item, which is dropped");
      case FaultKind::kTooDeep:
        return cat(place(), " is nested more than ", kMaxNesting, " brackets deep");
      case FaultKind::kTooCostly:
        return cat(place(), " can be read in too many ways to check");
      case FaultKind::kNoItem:
        return cat(quote(tree_.text(item_.tokens)), " is neither a rule nor a declaration");
      default:
        return mismatch();
    }
  }

  std::string_view url() const {
    if (fault_.kind == FaultKind::kVendor) return kVendorUrl;
    if (fault_.kind == FaultKind::kForgiven) return kForgivingUrl;
    const std::string_view ofSubject =
        urlOf(subject_, item_.kind == ItemKind::kQualifiedRule ? kSelectorsUrl : kErrorsUrl);
    const bool isComplaint = fault_.kind == FaultKind::kComplaint;
    return isComplaint ? urlOf(fault_.trace.complaint.source, ofSubject) : ofSubject;
  }

 private:
  const Definition* findSubject(const grammar::Grammar& grammar) const {
    if (item_.kind == ItemKind::kAtRule) return grammar.find(cat('@', name_));
    if (item_.kind != ItemKind::kDeclaration) return nullptr;
    if (fault_.trace.declared != nullptr) return fault_.trace.declared;
    return grammar.find(name_.starts_with("--") ? "custom-declaration" : cat('\'', name_, '\''));
  }

  std::string quotedName() const { return quote(tree_.text(item_.tokens.begin)); }

  std::string place() const {
    if (item_.kind == ItemKind::kQualifiedRule) return "the selector";
    return item_.kind == ItemKind::kAtRule ? quotedName() : cat("the value of ", quotedName());
  }

  std::string mismatch() const {
    const Position at = fault_.at;
    const bool isDeclaration = item_.kind == ItemKind::kDeclaration;
    if (at == item_.tokens.begin && item_.kind != ItemKind::kQualifiedRule) {
      if (subject_ != nullptr) return cat(quotedName(), " is not allowed here");
      return cat(quotedName(), isDeclaration ? " is not a known property or descriptor here"
                                             : " is not a known at-rule");
    }
    if (at < item_.head.end) {
      // A pseudo selector is quoted with its name.
      Position last = at;
      while (terms_[last].kind == kColon && last + 1 < item_.head.end) ++last;
      return cat("unexpected ", quote(tree_.text({at, tree_.after(last)})), " in ", place());
    }
    if (item_.isImportant && at < item_.tokens.end && fault_.trace.furthest == item_.head.end) {
      return cat(place(), " is incomplete, or may not be important");
    }
    return cat(place(), " is incomplete");
  }

  const Fault& fault_;
  const Terms& terms_;
  const css::Tree& tree_;
  const css::Item& item_;
  std::string name_;
  const Definition* subject_;
};

}  // namespace

Verdict verdictOn(const Fault& fault, const Terms& terms, const grammar::Grammar& grammar) {
  const css::Tree& tree = terms.tree();
  const Validity validity = fault.isUnknown() ? Validity::kUnknown : Validity::kInvalid;
  if (fault.kind == FaultKind::kParseError) {
    return {validity, parseError(tree, fault.at), std::string(kErrorsUrl), tree.offset(fault.at)};
  }
  const ItemFault worded(fault, terms, grammar);
  return {validity, worded.reason(), std::string(worded.url()), tree.offset(fault.at)};
}

Verdict validVerdict(const Definition* mostNotable) {
  const std::string url(urlOf(mostNotable, kSyntaxUrl));
  if (mostNotable == nullptr) return {Validity::kValid, "it matches the syntax of CSS", url};
  const std::string_view name = mostNotable->name;
  const bool isSpelledOut = name.starts_with(':') || name.starts_with('@') || name.ends_with("()");
  std::string shown = isSpelledOut ? std::string(name) : cat('<', name, '>');
  if (mostNotable->isProperty() || contains(name, "/")) shown = mostNotable->declaredName();
  return {Validity::kValid, cat("it matches the grammar of `", shown, '`'), url};
}

}  // namespace fuzzer::referee
