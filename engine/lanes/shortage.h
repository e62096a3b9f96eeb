// A tool that fails because the machine gives it too little has no bug.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace fuzzer {

// What a call on a text of this size may take before running out of memory is the tool's own fault.
size_t fairMemoryFor(size_t sourceBytes);
// Whether this process's limits let it grow by so much.
bool hasRoomFor(size_t bytes);
// How many processes the kernel has killed for want of memory. Zero if it does not say.
uint64_t outOfMemoryKills();

// A line to end a message with, on the limits that are low enough to matter. Empty if none is.
std::string noteOnLimits();

// The shortage that may have made a tool crash or hang on `source` with `message`. Empty if there
// is none.
std::string shortageBehind(std::string_view message, std::string_view source);

}  // namespace fuzzer
