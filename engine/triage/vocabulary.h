// What a reduced case is made of. All that is left in one is there for a reason.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer {

using Names = std::set<std::string>;

Names operator-(const Names& from, const Names& taken);
Names operator+(Names first, const Names& second);

// Names are in lower case, and leave out those that are the author's choice.
struct Vocabulary {
  explicit Vocabulary(std::string_view source);

  Names rules;      // At-keywords, and <nested-rule>.
  Names selectors;  // Functional pseudo-classes by name, other pseudos by kind, and punctuation.
  Names pseudos;    // All by name.
  // The words of at-rules' preludes. Math is <math>, and a comparison <operator>.
  Names conditions;
  Names properties;
  Names functions;  // In values, like the next three.
  Names keywords;
  Names numbers;  // <negative>, <zero>, <fraction>, <whole> or <huge>.
  Names marks;    // Strings, urls, punctuation, and <alpha> for a hex colour that has it.
  std::vector<std::string> declared;  // The properties, in order.
  bool hasVendorPrefix = false;

  // The oddest spelling in it, which tools mostly get wrong for one reason wherever it stands.
  struct Oddity {
    std::string what;   // Such as "a comment". Empty if there is none.
    std::string place;  // "a selector", "a prelude" or "a value".
    std::string atom;
  } oddity;
};

// `function` has its bracket.
bool isMath(std::string_view function);

}  // namespace fuzzer
