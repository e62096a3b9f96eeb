#include "engine/base/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <random>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/base/error.h"

namespace fuzzer {
namespace {

constexpr std::string_view kDraftPrefix = ".css-fuzzer-draft-";

// No two drafts share one, in whichever thread or process.
fs::path interimNameFor(const fs::path& path) {
  static std::atomic<uint64_t> drafts;
  static const auto kToken = std::random_device()();
  return path.parent_path() / cat(kDraftPrefix, getpid(), '-', kToken, '-', drafts++);
}

}  // namespace

std::string readAll(int fd, std::string_view name, size_t maxBytes) {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (const ssize_t count = read(fd, chunk.data(), chunk.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw systemError("cannot read ", name);
    bytes.append(chunk.data(), count);
    if (bytes.size() > maxBytes) {
      throw Error(name, " is larger than the limit of ", maxBytes >> 20, " MiB");
    }
  }
  return bytes;
}

std::string readText(const fs::path& path, size_t maxBytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw systemError("cannot read ", path.string());
  const std::string bytes = readAll(file.get(), path.string(), maxBytes);
  std::string text;
  if (!css_fuzzer_decode(rust::slice(bytes), rust::sink(text))) {
    throw Error(path.string(), " is not valid UTF-8, nor UTF-16 with a byte order mark");
  }
  return text;
}

bool writeAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno == EAGAIN) {
      // Node makes a pipe non-blocking for all who share it.
      pollfd watched{fd, POLLOUT, 0};
      poll(&watched, 1, -1);
    } else if (count < 0 && errno != EINTR) {
      return false;
    }
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

Draft::Draft(fs::path path, std::string_view bytes) : path_(std::move(path)) {
  // A file without a name can get one only by way of /proc.
  static const bool kHasProc = access("/proc/self/fd", X_OK) == 0;
  const fs::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
  const mode_t mode = isKeptToOwner(path_.parent_path()) ? 0600 : 0666;
  if (kHasProc) file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (!file_) {
    interim_ = interimNameFor(path_);
    file_ = Descriptor(open(interim_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  }
  // A network file system may tell of a full disk only when the file is closed.
  if (file_ && writeAll(file_.get(), bytes) && (interim_.empty() || close(dup(file_.get())) == 0))
    return;
  const int cause = errno;
  if (!interim_.empty()) unlink(interim_.c_str());
  errno = cause;
  throw systemError("cannot write ", path_.string());
}

Draft Draft::over(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  return {fs::is_symlink(path, error) && fs::exists(path, error) ? fs::canonical(path) : path,
          bytes};
}

Draft::~Draft() {
  if (!interim_.empty()) unlink(interim_.c_str());
}

bool Draft::linkAs(const fs::path& name) const {
  if (!interim_.empty()) return link(interim_.c_str(), name.c_str()) == 0;
  return linkat(AT_FDCWD, cat("/proc/self/fd/", file_.get()).c_str(), AT_FDCWD, name.c_str(),
                AT_SYMLINK_FOLLOW) == 0;
}

void Draft::create() {
  if (linkAs(path_)) return;
  // The file system may have no hard links. Linux says EEXIST before it says that.
  if (errno == EEXIST || interim_.empty()) throw systemError("cannot write ", path_.string());
  replace();
}

void Draft::replace() {
  if (struct stat old{}; stat(path_.c_str(), &old) == 0 && !isKeptToOwner(path_.parent_path()))
    fchmod(file_.get(), old.st_mode & ACCESSPERMS);
  if (interim_.empty()) {
    fs::path name = interimNameFor(path_);
    if (!linkAs(name)) throw systemError("cannot write ", path_.string());
    interim_ = std::move(name);
  }
  if (rename(interim_.c_str(), path_.c_str()) != 0)
    throw systemError("cannot write ", path_.string());
  interim_.clear();
}

void removeDrafts(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(kDraftPrefix)) unlink(entry.path().c_str());
  }
}

void createFile(const fs::path& path, std::string_view bytes) { Draft(path, bytes).create(); }

void createPair(const fs::path& first, std::string_view firstBytes, const fs::path& second,
                std::string_view secondBytes) {
  Draft one(first, firstBytes);
  Draft other(second, secondBytes);
  one.create();
  try {
    other.create();
  } catch (const Error&) {
    unlink(first.c_str());
    throw;
  }
}

void replaceFile(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  // Renaming over a device or a pipe, such as /dev/stdout, would replace the node itself.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device || !writeAll(device.get(), bytes))
      throw systemError("cannot write ", path.string());
    return;
  }
  if (path.has_parent_path()) createFolders(path.parent_path());
  Draft::over(path, bytes).replace();
}

void createFolders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Error("cannot create the folder ", path.string(), ": ", error.message());
}

bool isKeptToOwner(const fs::path& folder) {
  std::error_code error;
  const fs::perms mode = fs::status(folder, error).permissions();
  return (mode & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none;
}

void keepToOwner(const fs::path& folder) {
  if (isKeptToOwner(folder)) return;
  if (!fs::is_empty(folder))
    throw Error("others can read ", folder.string(),
                ", which is in use; choose a new --out for these findings");
  fs::permissions(folder, fs::perms::owner_all);
}

Descriptor lockFolder(const fs::path& path) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || access(path.c_str(), W_OK | X_OK) != 0)
    throw systemError("cannot write to ", path.string());
  // A file system without locks is no reason to refuse.
  if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return Descriptor();
  return folder;
}

std::vector<FoundFile> findFiles(const fs::path& root, std::string_view extension) {
  std::vector<FoundFile> found;
  try {
    if (!fs::exists(root)) throw Error(root.string(), " does not exist");
    if (!fs::is_directory(root)) return {{root, root.filename()}};
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
      if (equalsIgnoringCase(entry.path().extension().string(), extension) &&
          entry.is_regular_file()) {
        found.push_back({entry.path(), entry.path().lexically_relative(root)});
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot read ", root.string(), ": ", error.code().message());
  }
  // Names that differ only in letter case stay together, as in a locale's order.
  std::ranges::sort(found, {}, [](const FoundFile& file) {
    return std::pair(lowercase(file.name), std::string_view(file.name));
  });
  return found;
}

}  // namespace fuzzer
