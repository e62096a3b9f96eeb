// The value definition syntax, and the statements of a .grammar file.
#include "engine/grammar/grammar.h"

#include "engine/grammar/syntax_parser.h"
#include "tests/libfuzzer/harness.h"

namespace fuzzer {
namespace {

using namespace grammar;

void checkNodes(const Arena& nodes) {
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    for (const Edge& edge : nodes.edges(node)) require(edge.child < id, "children come first");
    require(node.min <= node.max, "bounds are in order");
    require(node.kind != NodeKind::kRepeat || (node.min >= 0 && node.edgeCount == 1),
            "a repeat counts one child");
    require((node.kind != NodeKind::kAllOf && node.kind != NodeKind::kAnyOf) ||
                node.edgeCount <= kMaxUnorderedParts,
            "unordered parts fit in a word");
  }
}

void checkSyntax(std::string_view syntax) {
  const auto resolve = [](std::string_view, std::string_view range) {
    Node node{.kind = NodeKind::kNumeric};
    if (!range.empty()) parseRange(range, node);
    return node;
  };
  Arena nodes;
  const auto root = unlessRefused([&] { return parseSyntax(syntax, nodes, resolve); });
  if (!root) return;
  require(*root == nodes.size() - 1, "the root comes last");
  checkNodes(nodes);
  const std::string grouped = cat("[ ", syntax, " ]");
  Arena again;
  require(
      unlessRefused([&] { return parseSyntax(grouped, again, resolve); }).value_or(*root) == root,
      "grouping adds no node");
}

void checkLinks(const Grammar& linked) {
  checkNodes(linked.nodes());
  for (NodeId id = 0; id < linked.nodes().size(); ++id) {
    const Node& node = linked.nodes()[id];
    if (node.kind == NodeKind::kNumeric)
      require(node.target < linked.quantities().size(), "a number has a quantity");
    if (node.kind == NodeKind::kReference || node.kind == NodeKind::kDeclaration)
      require(node.target < linked.definitions().size(), "a reference has a definition");
  }
  for (const Definition& each : linked.definitions()) {
    require(linked.find(each.name) == &each, "a definition is found by its name");
    require(each.derivedWhole() < linked.nodes().size(), "a definition can be derived");
  }
}

}  // namespace

void exercise(std::string_view text) {
  checkSyntax(text);
  unlessRefused([&] {
    Catalog catalog;
    catalog.amend("quantity length px\n<a> = a\n<'b'> = <a>#\n<c[]> = $1 | ( <c[$1]> )");
    catalog.amend(text);
    checkLinks(Grammar(std::move(catalog)));
    return true;
  });
}

}  // namespace fuzzer
