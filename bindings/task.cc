#include "bindings/task.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "bindings/values.h"
#include "engine/commands/json_options.h"

namespace fuzzer::bindings {
namespace {

// As much as JavaScript parses in a few milliseconds.
constexpr size_t kMaxWaitingBytes = 128 << 10;

class Task final : public Output {
 public:
  explicit Task(const Napi::CallbackInfo& info)
      : host_(hostOf(info[0])),
        command_(commandNamed(stringOf(info[1]))),
        options_(optionsFromJson(command_.options, Json::parse(stringOf(info[2])))) {
    host_.warmPools = &warmLanes();
    if (!info[3].IsUndefined()) sources_ = stringsOf(info[3], sourceOf);
  }

  static void start(const std::shared_ptr<Task>& task, Napi::Function onEvents) {
    // The finalizer also runs if a worker thread is torn down in the middle of the command.
    task->signal_ = Napi::ThreadSafeFunction::New(onEvents.Env(), onEvents, "css-fuzzer", 0, 1,
                                                  [task](Napi::Env) {
                                                    task->stop(true);
                                                    if (task->thread_.joinable())
                                                      task->thread_.join();
                                                  });
    try {
      task->thread_ = std::thread(&Task::run, task.get());
    } catch (const std::system_error& error) {
      task->signal_.Release();  // It would keep the process alive.
      throw Error("cannot start a thread: ", error.what());
    }
  }

  void stop(bool isAbandoned = false) {
    const std::scoped_lock lock(mutex_);
    stop_ = true;
    isAbandoned_ |= isAbandoned;
    room_.notify_one();
  }

  std::string take() {
    const std::scoped_lock lock(mutex_);
    room_.notify_one();
    return std::exchange(events_, {});
  }

  void row(const Json& row) override { send("row", row); }
  void note(std::string_view text) override { send("note", text); }
  void progress(const Progress& progress) override {
    Json value = {{"unit", progress.unit},
                  {"done", progress.done},
                  {"total", progress.total},
                  {"elapsedMs", progress.elapsedMs}};
    if (progress.findings) value["findings"] = *progress.findings;
    if (progress.cases)
      value.update({{"cases", *progress.cases}, {"causesByTool", progress.causesByTool}});
    send("progress", value);
  }

 private:
  void run() {
    try {
      command_.run({host_, options_, *this, stop_, sources_ ? &*sources_ : nullptr});
    } catch (const Interrupted&) {
      send("note", "Stopped.");
    } catch (const std::exception& error) {
      send("error", reasonOf(error));
    }
    send("end", nullptr);
    const std::scoped_lock lock(mutex_);
    if (!isAbandoned_) signal_.Release();
  }

  void send(std::string_view event, const Json& value) {
    const std::string line = cat("[\"", event, "\",", jsonLine(value), "]\n");
    std::unique_lock lock(mutex_);
    room_.wait(lock, [&] { return events_.size() < kMaxWaitingBytes || stop_; });
    if (isAbandoned_) return;
    // Node has let go of the function once it says that it is closing.
    if (events_.empty()) isAbandoned_ = signal_.NonBlockingCall() != napi_ok;
    events_ += line;
  }

  Host host_;
  const Command& command_;
  Options options_;
  std::optional<std::vector<std::string>> sources_;
  Napi::ThreadSafeFunction signal_;
  std::thread thread_;
  std::atomic<bool> stop_ = false;
  std::mutex mutex_;
  std::condition_variable room_;
  bool isAbandoned_ = false;  // Nobody is left to take events.
  std::string events_;
};

}  // namespace

WarmPools& warmLanes() {
  static WarmPools pools;
  return pools;
}

Napi::Value startTask(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto task = std::make_shared<Task>(info);
  Task::start(task, info[4].As<Napi::Function>());
  Napi::Object handle = Napi::Object::New(env);
  handle["stop"] = Napi::Function::New(env, [task](const Napi::CallbackInfo&) { task->stop(); });
  handle["take"] = Napi::Function::New(env, [task](const Napi::CallbackInfo& call) {
    return Napi::String::New(call.Env(), task->take());
  });
  return handle;
}

}  // namespace fuzzer::bindings
