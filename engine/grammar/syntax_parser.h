// Reads the value definition syntax, with the extensions that docs/generator.md lists.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "engine/grammar/node.h"

namespace fuzzer::grammar {

// The childless node that `<name [arguments]>` stands for. `arguments` is empty if there are none.
using Resolver = std::function<Node(std::string_view name, std::string_view arguments)>;

// Adds the nodes of `syntax`, which must outlive them, and returns the root. Throws an Error that
// quotes the place if the syntax is malformed.
NodeId parseSyntax(std::string_view syntax, Arena& arena, const Resolver& resolve);

// "0.5" as a multiple of kUnitWeight. Throws an Error if it is no such number.
uint32_t parseWeight(std::string_view text);

// Sets the bounds of `node` from a range such as "0,∞" or "-90deg,90deg". Units are dropped: specs
// give bounds in the canonical unit.
void parseRange(std::string_view text, Node& node);

}  // namespace fuzzer::grammar
