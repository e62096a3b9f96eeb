// Reading and writing files. Every failure throws an Error that names the path and the cause.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fuzzer {

namespace fs = std::filesystem;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }
  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

// The largest stylesheet that we take. Framework bundles are under a tenth of it.
inline constexpr size_t kMaxSourceBytes = size_t{32} << 20;
// The largest file of any other kind: a finding repeats its source several times.
inline constexpr size_t kMaxFileBytes = size_t{512} << 20;

std::string readAll(int fd, std::string_view name, size_t maxBytes = kMaxFileBytes);
// The file as UTF-8, by the WHATWG "decode" algorithm: a BOM picks the encoding and is dropped.
std::string readText(const fs::path& path, size_t maxBytes = kMaxFileBytes);

// False, with `errno` set, if not all of `bytes` could be written.
bool writeAll(int fd, std::string_view bytes);

// A file that is written whole before it gets its name, so that no failure or kill leaves a part of
// it. Until then it has no name at all, where the file system can do that.
class Draft {
 public:
  Draft(fs::path path, std::string_view bytes);
  // To replace a file, or what a link of that name leads to.
  static Draft over(const fs::path& path, std::string_view bytes);
  Draft(const Draft&) = delete;
  ~Draft();

  // One of these, once. The first fails if the file exists.
  void create();
  void replace();

 private:
  bool linkAs(const fs::path& name) const;

  fs::path path_;
  fs::path interim_;  // Its name meanwhile, if it has one.
  Descriptor file_;
};

// Removes what killed processes have left of their drafts, in a folder that we have locked.
void removeDrafts(const fs::path& folder);

// Fails if the file exists.
void createFile(const fs::path& path, std::string_view bytes);
// Both or, on failure, neither. A kill can come only between two calls that name them.
void createPair(const fs::path& first, std::string_view firstBytes, const fs::path& second,
                std::string_view secondBytes);
// Readers see the old file or the new one, whole. Creates missing folders.
void replaceFile(const fs::path& path, std::string_view bytes);
void createFolders(const fs::path& path);

// Lets only this user into an empty folder. The files that we then write there are only theirs too,
// wherever they are moved. Throws if others may enter it and it is not empty.
void keepToOwner(const fs::path& folder);
bool isKeptToOwner(const fs::path& folder);

// Holds a writable folder against our other processes. Empty if one has it.
Descriptor lockFolder(const fs::path& path);

struct FoundFile {
  fs::path path;
  std::string name;  // Relative to the root; the file's own name if the root is a file.
};

// The files below `root` with this extension in any letter case, sorted by name; or `root` itself
// if it is no folder.
std::vector<FoundFile> findFiles(const fs::path& root, std::string_view extension);

}  // namespace fuzzer
