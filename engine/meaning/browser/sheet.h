// A stylesheet, with what Chromium makes of each of its items.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/css/tree.h"
#include "engine/meaning/browser/chromium.h"

namespace fuzzer::meaning::browser {

// Selectors and conditions are read by recursion, so deeper sheets are not read at all.
inline constexpr uint32_t kMaxDepth = 48;
// In a sheet of up to this many items, every property is read on every element in every scene.
inline constexpr uint32_t kSmallSheet = 80;

// What @page takes that is no property.
inline constexpr std::string_view kPageDescriptors = "size page-orientation page-margin-safety";

enum class Role : uint8_t {
  kIgnored,  // @charset.
  kJunk,     // What error recovery throws away.
  kStyleRule,
  kDeclaration,  // Of a property.
  kCondition,    // @media, @supports, @container and @starting-style.
  kScope,
  kLayer,
  kNamespace,
  kKeyframes,
  kPropertyList,  // A keyframe, @page, a margin rule or @position-try: properties, but no selector.
  kDefinition,    // Any other at-rule.
  kDescriptor,    // Anything inside a definition, and the size of a page.
};

struct Part {
  Role role = Role::kIgnored;
  std::string name;      // Of an at-rule or declaration; in lower case unless it is custom.
  std::string spelling;  // Of its name and head.
  bool isInStyleRule = false;
  bool isInScope = false;
  bool hasPseudoElement = false;  // In its selector or that of an ancestor.

  bool isKept = false;     // Chromium keeps it, if it keeps its ancestors,
  bool isLive = false;     // and it does.
  bool isPartial = false;  // It has a selector or a test that Chromium keeps but does not know.
  std::vector<std::string> longhands;
  std::string_view serialization;  // Of a definition.
};

// A test in a condition that has no other inside it: `(width > 1px)`, `selector(a)`.
std::vector<uint32_t> testsIn(const css::Tree& tree, css::Range condition);

class Sheet {
 public:
  // Asks its questions. `source` and `chromium` must outlive it.
  Sheet(std::string_view source, Chromium& chromium);
  // Call this once they are settled.
  void readAnswers();

  bool isTooDeep() const { return tree.depth() > kMaxDepth; }
  uint32_t size() const { return static_cast<uint32_t>(parts.size()); }
  const css::Item& item(uint32_t index) const { return tree.items()[index]; }
  uint32_t offsetOf(uint32_t index) const { return tree.offset(item(index).tokens.begin); }
  std::string_view ownText(uint32_t index) const;
  // The item as a stylesheet of its own, inside its ancestors, and without its block's contents.
  std::string isolated(uint32_t index) const;
  // Whether Chromium knows the pseudo-class whose name, or the test whose bracket, is this token.
  bool isUnderstood(uint32_t token) const;

  css::Tree tree;
  std::vector<Part> parts;                        // One for each item.
  std::map<std::string, std::string> namespaces;  // By prefix.

 private:
  void classify(uint32_t index);
  bool isMisplaced(uint32_t index) const;
  std::string contextOf(uint32_t index) const;
  const std::string& askIsKept(uint32_t index);
  void askAboutHead(uint32_t index);

  Chromium& chromium_;
  std::string prologue_;  // The @namespace rules.
  bool isPastImports_ = false;
  bool isPastNamespaces_ = false;
  std::vector<const std::string*> kept_;
  std::vector<const std::string*> longhands_;
  std::map<uint32_t, const std::string*> understood_;
};

}  // namespace fuzzer::meaning::browser
