// One program beside the lanes, which they all may ask: a line for a line, over a socket that only
// this user can reach. A lane waits for its answer, so the queue is no longer than there are lanes.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/lanes/setup.h"

namespace fuzzer {

// Holds the path of the socket, in a lane.
inline constexpr const char* kServiceVariable = "CSS_FUZZER_SERVICE";

// The supervisor's side. The program ends with this object, or when its standard input does.
class Service {
 public:
  explicit Service(ServiceSpec spec);
  ~Service();

  const fs::path& address() const { return address_; }
  // Starts the program again if it was killed, and wakes it if it was stopped. Throws an Error if
  // it gave up by itself, or keeps dying.
  void keepAlive();

 private:
  void start();
  void removeFolder(int waitStatus) const;

  ServiceSpec spec_;
  fs::path address_;
  pid_t pid_ = 0;
  Descriptor input_;
  Descriptor errors_;
  Stopwatch sinceStart_;
  Stopwatch sinceNudge_;
  int earlyDeaths_ = 0;  // In a row.
};

// A lane's side.
class ServiceClient {
 public:
  // Waits through restarts of the program. Throws an Error if it stays away.
  std::string ask(std::string_view request);
  // A forked process must not read the answer to its parent's question.
  void hangUp() { socket_ = Descriptor(); }

 private:
  Descriptor socket_;
};

}  // namespace fuzzer
