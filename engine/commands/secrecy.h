// --private: a secret seed, keyed hashes in place of causes, and findings that only age can open.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/command.h"
#include "engine/lanes/child.h"

namespace fuzzer::commands {

inline constexpr const char* kSealedFile = "findings.json.age";

class Secrecy {
 public:
  // Throws an Error if the secret or a recipient is missing or bad, or an option would leak.
  explicit Secrecy(const Invocation& call);

  // In decimal. It follows from the secret, and is as secret.
  const std::string& seed() const { return seed_; }
  // What a cause is called in public. Without the key, no guess at its id can be checked.
  const std::string& publicId(const std::string& id);
  // An armoured age file.
  std::string seal(const std::string& text);

 private:
  // Starts the sealer when there is none, as after someone has killed it.
  Json ask(const Json& request);
  Json nextAnswer();

  std::vector<std::string> command_;
  Json greeting_;
  std::optional<Child> sealer_;
  std::string seed_;
  std::map<std::string, std::string> publicIds_;
};

}  // namespace fuzzer::commands
