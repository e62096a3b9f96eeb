// The elements that both stylesheets are applied to.
#pragma once

#include <string>
#include <vector>

#include "engine/base/json.h"
#include "engine/meaning/browser/chain.h"

namespace fuzzer::meaning::browser {

class Document {
 public:
  // With `isCrowded`, an element has siblings on both sides unless its step says otherwise.
  explicit Document(bool isCrowded) : isCrowded_(isCrowded) {}

  // Adds a tree of elements for the chain, and returns its subject.
  uint32_t add(const Chain& chain);
  // As js/browser/page-trials.cjs builds it: parents come first, and siblings are in order.
  Json toJson() const;
  // The first element of the tree that `add` made for this one.
  uint32_t topOf(uint32_t element) const { return elements_[element].top; }
  // That tree.
  std::string html(uint32_t element) const;
  // The element as a selector, with the states that its attributes stand for: `a.b:hover`.
  std::string describe(uint32_t element) const;
  // The states of all elements in its tree, such as ":hover".
  std::vector<std::string> statesAround(uint32_t element) const;

 private:
  struct Element {
    uint32_t parent;
    Step step;
    uint32_t top;  // The first element of its tree.
    uint32_t children = 0;
  };

  uint32_t create(uint32_t parent, Step step);
  uint32_t place(const Chain& chain, size_t first, uint32_t parent);
  uint32_t endOfTree(uint32_t top) const;
  void write(uint32_t element, std::string& out) const;

  bool isCrowded_;
  std::vector<Element> elements_;
  uint32_t top_ = 0;
  uint32_t sharedBody_ = UINT32_MAX;
};

}  // namespace fuzzer::meaning::browser
