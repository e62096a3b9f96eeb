#include "adapters/js/node_host.h"

#include <iostream>

#include "adapters/ammonia.h"
#include "adapters/js/bridge.h"
#include "adapters/oxc.h"
#include "adapters/program.h"
#include "engine/base/error.h"
#include "engine/campaign/jobs.h"
#include "engine/lanes/worker.h"

// Node exports libuv, but Node-API's headers leave it out.
extern "C" int uv_loop_fork(uv_loop_s* loop);

namespace fuzzer {
namespace {

// Finalizers run only on a turn of the event loop. Without one, tools' buffers are never freed.
constexpr size_t kCallsPerTurn = 500;
constexpr size_t kBytesPerTurn = size_t{4} << 20;

std::string textOf(Napi::Value value) {
  if (value.IsTypedArray()) {
    const auto bytes = value.As<Napi::Uint8Array>();
    return {bytes.Data(), bytes.Data() + bytes.ByteLength()};
  }
  return value.IsString() ? value.As<Napi::String>().Utf8Value() : std::string();
}

// Reads an `Answer` of js/lane/tool.cjs. Ends the process if the tool is broken for good.
Result resultOf(Napi::Value answer) {
  if (answer.IsUndefined()) return {};
  if (answer.IsString() || answer.IsTypedArray()) return {.output = textOf(answer)};
  if (answer.IsArray()) {
    const auto parts = answer.As<Napi::Array>();
    return {.output = textOf(parts.Get(0U)), .tree = textOf(parts.Get(1U))};
  }
  const auto failure = answer.As<Napi::Object>();
  if (failure.Has("isFatal")) {
    // Like a native tool's crash: the call is tried again, and later ones run, in a sound process.
    std::cerr << textOf(failure["message"]) << '\n';
    _exit(1);
  }
  return {statusNamed(textOf(failure["status"])).value_or(Status::kCrashed),
          textOf(failure["message"])};
}

class NodeHost final : public LaneHost {
 public:
  explicit NodeHost(Napi::Object runtime)
      : runtime_(Napi::Persistent(runtime)),
        version_(textOf(runtime["version"])),
        bridge_(runtime.Env(), [this] { run(); }) {
    napi_get_uv_event_loop(runtime.Env(), &loop_);
  }

  Bridge& bridge() { return bridge_; }
  std::unique_ptr<Adapter> load(const AdapterSpec& spec) override;
  void afterFork() override { uv_loop_fork(loop_); }
  std::string runtimeVersion() const override { return version_; }

  Result callTool(const Napi::FunctionReference& function, std::string_view source,
                  std::string_view options) {
    bytesSinceTurn_ += source.size();
    if (++callsSinceTurn_ >= kCallsPerTurn || bytesSinceTurn_ >= kBytesPerTurn) {
      callsSinceTurn_ = bytesSinceTurn_ = 0;
      bridge_.call([&](Napi::Env) { return method("turn").Call({}); }, [](Napi::Value) {});
    }
    Result result;
    const auto start = [&](Napi::Env env) {
      const auto text = Napi::String::New(env, source.data(), source.size());
      if (options.empty()) return function.Call({text});
      return function.Call({text, Napi::String::New(env, options.data(), options.size())});
    };
    bridge_.call(std::ref(start), [&](Napi::Value answer) { result = resultOf(answer); });
    return result;
  }

 private:
  void run() {
    try {
      runLane(*this, makeJobHandler);
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
      _exit(2);
    }
  }

  Napi::Function method(const char* name) const { return runtime_.Get(name).As<Napi::Function>(); }

  Napi::ObjectReference runtime_;
  std::string version_;
  Bridge bridge_;
  uv_loop_s* loop_ = nullptr;
  size_t callsSinceTurn_ = 0;
  size_t bytesSinceTurn_ = 0;
};

// A `LoadedTool` of js/lane/tool.cjs.
class JsAdapter final : public Adapter {
 public:
  JsAdapter(NodeHost& host, Napi::Object tool)
      : host_(host), release_{textOf(tool["packageName"]), textOf(tool["version"])} {
    const auto operations = tool.Get("operations").As<Napi::Array>();
    for (uint32_t index = 0; index < operations.Length(); ++index) {
      const Napi::Value operation = operations.Get(index);
      operations_.push_back(operation.IsFunction()
                                ? Napi::Persistent(operation.As<Napi::Function>())
                                : Napi::FunctionReference());
    }
  }

  bool offers(Operation operation) const override {
    return !operations_.at(static_cast<size_t>(operation)).IsEmpty();
  }
  Result run(Operation operation, std::string_view source, std::string_view options) override {
    if (!offers(operation)) return {Status::kUnsupported};
    return host_.callTool(operations_[static_cast<size_t>(operation)], source, options);
  }
  Release release() const override { return release_; }

 private:
  NodeHost& host_;
  std::vector<Napi::FunctionReference> operations_;
  Release release_;
};

std::unique_ptr<Adapter> NodeHost::load(const AdapterSpec& spec) {
  if (spec.kind == "ammonia") return makeAmmoniaAdapter();
  if (spec.kind == "oxc") return makeOxcAdapter();
  if (spec.kind == "oxc-driver") return makeOxcDriverAdapter(spec.location);
  if (spec.kind == "program") return makeProgramAdapter(spec.location, spec.folder);
  std::unique_ptr<Adapter> adapter;
  std::string failure;
  bridge_.call(
      [&](Napi::Env env) {
        return method("load").Call({Napi::String::New(env, spec.kind),
                                    Napi::String::New(env, spec.location),
                                    Napi::String::New(env, spec.folder)});
      },
      [&](Napi::Value tool) {
        if (tool.IsString()) {
          failure = textOf(tool);
        } else {
          adapter = std::make_unique<JsAdapter>(*this, tool.As<Napi::Object>());
        }
      });
  if (!adapter) throw Error(failure);
  return adapter;
}

Napi::Value startLane(const Napi::CallbackInfo& info) {
  // A lane ends with _exit, so the host lives as long as the process.
  auto* host = new NodeHost(info[0].As<Napi::Object>());
  return Napi::Function::New(info.Env(), [host](const Napi::CallbackInfo& call) {
    return host->bridge().resume(call[0]);
  });
}

}  // namespace

Napi::Object exportLane(Napi::Env env, Napi::Object exports) {
  exports["startLane"] = Napi::Function::New(env, startLane);
  return exports;
}

}  // namespace fuzzer
