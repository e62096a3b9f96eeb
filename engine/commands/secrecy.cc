#include "engine/commands/secrecy.h"

#include "engine/base/error.h"
#include "engine/base/hash.h"
#include "engine/commands/common.h"

namespace fuzzer::commands {
namespace {

constexpr const char* kSecretVariable = "CSS_FUZZER_SECRET";
constexpr const char* kKeyVariable = "CSS_FUZZER_HASH_KEY";
// A shorter one could be found by trying, and with it every case.
constexpr size_t kMinSecretBytes = 16;
constexpr size_t kHashDigits = 16;
constexpr int kSealerAttempts = 5;

std::string secretIn(const char* variable) {
  const char* value = std::getenv(variable);
  const std::string_view secret = trim(value == nullptr ? "" : value);
  if (secret.size() < kMinSecretBytes) {
    throw Error("--private needs ", variable, " to hold a secret of at least ", kMinSecretBytes,
                " characters, such as `openssl rand -hex 16` gives");
  }
  return std::string(secret);
}

}  // namespace

Secrecy::Secrecy(const Invocation& call) : command_(scriptCommand(call, "js/seal.cjs")) {
  const Options& options = call.options;
  for (const char* name : {"seed", "seed-pass", "resume", "fixtures", "show-markup"}) {
    if (options.isGiven(name)) throw Error("--private takes no --", name);
  }
  if (!options.has("recipient"))
    throw Error("--private needs --recipient, an age public key to encrypt the findings to");
  const std::string secret = secretIn(kSecretVariable);
  seed_ = cat(hashOf(secret));
  const char* key = std::getenv(kKeyVariable);
  greeting_ = {{"secret", key == nullptr || *key == '\0' ? secret : secretIn(kKeyVariable)},
               {"recipients", options.list("recipient")}};
  ask(Json::object());
}

Json Secrecy::nextAnswer() { return Json::parse(sealer_->readLine().value_or(""), nullptr, false); }

Json Secrecy::ask(const Json& request) {
  for (int attempt = 1;; ++attempt) {
    if (!sealer_) {
      sealer_.emplace(command_, Child::Kind::kScript);
      sealer_->send(asciiJson(greeting_) + '\n');
      sealer_->awaitBoot();
      // It is not quoted: what was given by mistake may be the private key.
      if (nextAnswer().contains("failed"))
        throw Error("--recipient must be an age public key, which starts with age1");
    }
    sealer_->send(asciiJson(request) + '\n');
    if (Json answer = nextAnswer(); answer.is_object()) return answer;
    if (attempt == kSealerAttempts) throw Error("cannot encrypt: ", sealer_->describeEnd());
    sealer_.reset();
  }
}

const std::string& Secrecy::publicId(const std::string& id) {
  std::string& known = publicIds_[id];
  if (known.empty())
    known = ask({{"hash", Json::array({id})}})
                .at("hashes")
                .at(0)
                .get<std::string>()
                .substr(0, kHashDigits);
  return known;
}

std::string Secrecy::seal(const std::string& text) {
  const Json answer = ask({{"seal", text}});
  if (!answer.contains("sealed")) throw Error("cannot encrypt the findings");
  return answer["sealed"];
}

}  // namespace fuzzer::commands
