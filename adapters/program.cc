#include "adapters/program.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/lanes/child.h"

namespace fuzzer {
namespace {

Result resultOfReply(const std::string& line) {
  const Json reply = Json::parse(line, nullptr, false);
  const auto status = statusNamed(textAt(reply, "status"));
  if (!status) return {Status::kCrashed, cat("malformed reply: ", line.substr(0, 200))};
  Result result{*status, textAt(reply, "message")};
  if (const auto errors = reply.find("recoverableErrors"); errors != reply.end()) {
    result.recoverableErrors = errors->is_number() ? errors->get<uint32_t>() : errors->size();
  }
  return result;
}

class OxcDriverAdapter final : public Adapter {
 public:
  explicit OxcDriverAdapter(std::string path) : path_(std::move(path)) {}

  Result run(Operation operation, std::string_view source) override {
    if (operation != Operation::kParse) return {Status::kUnsupported};
    Child driver({path_, "--syntax", "css"});
    driver.send(source);
    driver.endInput();
    const std::string line = driver.readLine().value_or("");
    if (const auto failure = driver.finish()) return {Status::kCrashed, *failure};
    return resultOfReply(line);
  }

  Release release() const override { return {"oxc-css-parser"}; }

 private:
  std::string path_;
};

}  // namespace

std::unique_ptr<Adapter> makeOxcDriverAdapter(const std::string& path) {
  if (access(path.c_str(), X_OK) != 0) throw systemError("OXC_CSS_PARSER_BIN names ", path);
  return std::make_unique<OxcDriverAdapter>(path);
}

}  // namespace fuzzer
