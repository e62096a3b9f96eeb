#pragma once

#include <cerrno>
#include <new>
#include <stdexcept>
#include <system_error>

#include "engine/base/text.h"

namespace fuzzer {

// A reason why a command cannot run. The message is for the user and names the cause.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(const Parts&... parts) : std::runtime_error(cat(parts...)) {}
};

// Thrown by whatever waits, once the user has asked to stop.
struct Interrupted {};

// An Error that ends with the description of the current `errno`.
template <class... Parts>
Error systemError(const Parts&... parts) {
  const std::string reason = std::generic_category().message(errno);
  return Error(parts..., ": ", reason);
}

// What to tell the user of any exception.
inline const char* reasonOf(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace fuzzer
