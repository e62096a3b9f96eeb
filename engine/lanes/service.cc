#include "engine/lanes/service.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <optional>

#include "engine/base/error.h"
#include "engine/lanes/linux.h"

namespace fuzzer {
namespace {

// A minute's worth. They are counted and not timed, as the whole run may be suspended meanwhile.
constexpr int kConnectionAttempts = 12'000;
constexpr int kConnectionPauseMicroseconds = 5000;
constexpr double kServiceEndsWithinMs = 10'000;
constexpr double kNudgeServiceEveryMs = 250;
constexpr double kEarlyDeathMs = 5000;
constexpr int kMaxEarlyDeaths = 20;

Descriptor connectTo(const char* path) {
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  std::string_view(path).copy(address.sun_path, sizeof address.sun_path - 1);
  const bool connected =
      connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  return connected ? std::move(connection) : Descriptor();
}

// Nothing if the other side went away.
std::optional<std::string> exchange(int socket, std::string_view line) {
  while (!line.empty()) {
    const ssize_t count = send(socket, line.data(), line.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return std::nullopt;
    line.remove_prefix(std::max<ssize_t>(count, 0));
  }
  std::string answer;
  for (std::array<char, 1 << 16> chunk; !answer.ends_with('\n');) {
    const ssize_t count = read(socket, chunk.data(), chunk.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
    answer.append(chunk.data(), std::max<ssize_t>(count, 0));
  }
  answer.pop_back();
  return answer;
}

}  // namespace

Service::Service(ServiceSpec spec) : spec_(std::move(spec)) {
  const char* variable = std::getenv("TMPDIR");
  const fs::path parent =
      fs::absolute(variable == nullptr || *variable == '\0' ? "/tmp" : variable);
  std::string folder = parent / "css-fuzzer-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    throw systemError("cannot create a temporary folder in ", parent.string());
  address_ = fs::path(folder) / "socket";
  try {
    if (address_.native().size() >= sizeof sockaddr_un().sun_path)
      throw Error(address_.string(), " is too long for a socket; set TMPDIR to a shorter path");
    start();
  } catch (const Error&) {
    removeFolder(0);
    throw;
  }
}

Service::~Service() {
  input_ = Descriptor();
  removeFolder(pid_ == 0 ? 0 : os::reapOrKill(pid_, kServiceEndsWithinMs));
}

void Service::removeFolder(int waitStatus) const {
  const fs::path folder = address_.parent_path();
  // A program that died has left its browser, in a group of its own, to write there or to hang.
  // Only what it started was given the folder, whose name is random.
  for (const Stopwatch waited; WIFSIGNALED(waitStatus); usleep(20'000)) {
    const std::vector<pid_t> orphans = os::processesUsing(folder);
    if (orphans.empty() || waited.milliseconds() > kServiceEndsWithinMs) break;
    for (const pid_t orphan : orphans) kill(getpgid(orphan) == orphan ? -orphan : orphan, SIGKILL);
  }
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

void Service::start() {
  os::Pipe input;
  os::Pipe errors;
  fcntl(errors.readEnd.get(), F_SETFL, O_NONBLOCK);
  fcntl(errors.writeEnd.get(), F_SETFL, O_NONBLOCK);
  std::vector<std::string> command = spec_.command;
  command.push_back(address_);
  command.insert(command.end(), spec_.arguments.begin(), spec_.arguments.end());
  pid_ = os::spawn({.command = command,
                    .environment = {"NODE_OPTIONS"},
                    .descriptors = {input.readEnd.get(), -1, errors.writeEnd.get()},
                    .leadsGroup = true});
  input_ = std::move(input.writeEnd);
  errors_ = std::move(errors.readEnd);
  sinceStart_ = {};
}

void Service::keepAlive() {
  if (pid_ == 0) return;
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) == 0) {
    if (sinceNudge_.milliseconds() < kNudgeServiceEveryMs) return;
    sinceNudge_ = {};
    kill(pid_, SIGCONT);
    return;
  }
  pid_ = 0;
  earlyDeaths_ = sinceStart_.milliseconds() < kEarlyDeathMs ? earlyDeaths_ + 1 : 0;
  removeFolder(status);
  if ((status != 0 && !WIFSIGNALED(status)) || earlyDeaths_ >= kMaxEarlyDeaths) {
    throw Error(spec_.command.back(), " ended with ", os::describeExit(status), ":\n",
                os::lastWords(errors_.get()));
  }
  const fs::path folder = address_.parent_path();
  if (mkdir(folder.c_str(), S_IRWXU) != 0) throw systemError("cannot create ", folder.string());
  start();
}

std::string ServiceClient::ask(std::string_view request) {
  const char* address = std::getenv(kServiceVariable);
  if (address == nullptr) throw Error("internal error: this lane has no service");
  const std::string line = cat(request, '\n');
  for (int left = kConnectionAttempts; left > 0; --left, usleep(kConnectionPauseMicroseconds)) {
    if (!socket_) socket_ = connectTo(address);
    if (!socket_) continue;
    if (auto answer = exchange(socket_.get(), line)) return std::move(*answer);
    hangUp();
  }
  throw Error("nothing answers at ", address);
}

}  // namespace fuzzer
