#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/error.h"
#include "engine/lanes/linux.h"

namespace fuzzer {

// Someone else has ended the program, which says nothing about it.
struct ChildKilled : Error {
  using Error::Error;
};

// A program that we talk to in lines, over its standard input and output. Reading also does the
// writing, so that neither side can block the other.
class Child {
 public:
  enum class Kind : uint8_t {
    kProgram,  // Its errors are captured.
    kStep,     // Its errors go where ours do.
    kScript,   // One of ours. It answers by js/answer.cjs, and its errors are captured.
  };

  // While `stop` is set, reading throws Interrupted.
  explicit Child(std::vector<std::string> command, Kind kind = Kind::kProgram,
                 const std::atomic<bool>* stop = nullptr);
  // Terminates the program if it is still running.
  ~Child();

  void send(std::string_view bytes) { unsent_ += bytes; }
  void endInput() { inputEnds_ = true; }
  // Without its line ending. Nothing once the output has ended.
  std::optional<std::string> readLine();
  // For the first answer of a Node program. Throws an Error if there is no sign of it in time.
  void awaitBoot();
  // Whether `readLine` would find something without being asked anything.
  bool hasOutput() const;
  // Waits for the end. Nothing on success; else the captured errors, or how the program ended.
  // Both throw ChildKilled.
  std::optional<std::string> finish();
  std::string describeEnd();

 private:
  // False once there is nothing more to read.
  bool exchange();

  pid_t pid_ = 0;
  int status_ = 0;
  const std::atomic<bool>* stop_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  bool inputEnds_ = false;
  std::string unsent_;
  std::string received_;
  std::string errorText_;
};

}  // namespace fuzzer
