#include "adapters/program.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/lanes/child.h"
#include "engine/sanitize/policy.h"

namespace fuzzer {
namespace {

Json parseReply(const std::string& line) { return Json::parse(line, nullptr, false); }

Result malformed(const std::string& line) {
  return {Status::kCrashed, cat("malformed reply: ", line.substr(0, 200))};
}

std::optional<Result> resultOfReply(const Json& reply) {
  const auto status = statusNamed(textAt(reply, "status"));
  // Only our own clock can say that a call timed out.
  if (!status || status == Status::kTimedOut) return std::nullopt;
  Result result{*status, textAt(reply, "message")};
  if (reply.contains("transformedSource")) result.output = textAt(reply, "transformedSource");
  if (reply.contains("sanitized")) {
    if (!reply["sanitized"].is_string()) return std::nullopt;
    result.output = textAt(reply, "sanitized");
  }
  if (const auto errors = reply.find("recoverableErrors"); errors != reply.end()) {
    result.recoverableErrors = errors->is_number() ? errors->get<uint32_t>() : errors->size();
  }
  return result;
}

std::string requestLine(Operation operation, std::string_view source, std::string_view options) {
  std::string line =
      cat(R"({"operation":")", nameOf(operation), R"(","source":)", jsonLine(source));
  if (operation == Operation::kSanitize) {
    line += cat(R"(,"policy":)", options.empty() ? sanitize::Policy().text() : options);
  } else if (!options.empty()) {
    line += cat(R"(,"options":)", jsonLine(Json::parse(options)));
  }
  return line + "}\n";
}

class OxcDriverAdapter final : public Adapter {
 public:
  explicit OxcDriverAdapter(std::string path) : path_(std::move(path)) {}

  Result run(Operation operation, std::string_view source, std::string_view /*options*/) override {
    if (operation != Operation::kParse) return {Status::kUnsupported};
    Child driver({path_, "--syntax", "css"});
    driver.send(source);
    driver.endInput();
    const std::string line = driver.readLine().value_or("");
    if (const auto failure = driver.finish()) return {Status::kCrashed, *failure};
    return resultOfReply(parseReply(line)).value_or(malformed(line));
  }

  Release release() const override { return {"oxc-css-parser"}; }

 private:
  std::string path_;
};

class ProgramAdapter final : public Adapter {
 public:
  ProgramAdapter(std::string command, std::string folder)
      : command_(std::move(command)), folder_(std::move(folder)) {}

  bool offers(Operation operation) const override { return operation != Operation::kOutline; }

  Result run(Operation operation, std::string_view source, std::string_view options) override {
    const std::string request = requestLine(operation, source, options);
    // A line that nobody asked for would be taken for this call's reply, and shift all later ones.
    if (child_ && child_->hasOutput()) child_.reset();
    // As in a lane, a failure counts only if it is the first thing that a new process does.
    if (child_) {
      if (Result result = ask(request, operation); child_) return result;
    }
    child_.emplace(
        std::vector<std::string>{"/bin/sh", "-c", "cd \"$0\" || exit\n" + command_, folder_});
    return ask(request, operation);
  }

  Release release() const override { return {command_, version_}; }

 private:
  // Ends the program unless it gave a proper reply.
  Result ask(const std::string& request, Operation operation) {
    child_->send(request);
    const auto line = child_->readLine();
    const Json reply = parseReply(line.value_or(""));
    auto result = resultOfReply(reply);
    if (!result) {
      result = line ? malformed(*line) : Result{Status::kCrashed, child_->describeEnd()};
      child_.reset();
    } else if (operation != Operation::kParse && result->status == Status::kAccepted &&
               !result->output) {
      result = {
          Status::kUnsupported};  // A program that only parses need not look at the operation.
    }
    if (version_.empty()) version_ = textAt(reply, "version");
    return *result;
  }

  std::string command_;
  std::string folder_;
  std::string version_;
  std::optional<Child> child_;
};

}  // namespace

std::unique_ptr<Adapter> makeProgramAdapter(const std::string& command, const std::string& folder) {
  return std::make_unique<ProgramAdapter>(command, folder);
}

std::unique_ptr<Adapter> makeOxcDriverAdapter(const std::string& path) {
  if (access(path.c_str(), X_OK) != 0) throw systemError("OXC_CSS_PARSER_BIN names ", path);
  return std::make_unique<OxcDriverAdapter>(path);
}

}  // namespace fuzzer
