#include "mirlib/support/FileStatusSnapshot.h"
#include "mirlib/support/CacheKey.h"
#include "llvm/Support/FileSystem.h"

namespace mirls {

static uint64_t hashFileStatus(const std::string &Path) {
  llvm::sys::fs::file_status Status;
  if (llvm::sys::fs::status(Path, Status))
    return 0;
  return CacheKey(Status.getSize(), Status.getUniqueID().getFile(),
                  Status.permissions(),
                  Status.getLastModificationTime().time_since_epoch().count())
      .getHash();
}

void FileStatusSnapshot::addFile(const std::string &Path) {
  namespace fs = llvm::sys::fs;
  const StringRef RootDirectory = StringRef(Path).ltrim('/').split('/').first;
  const bool IsKernelFile =
      Path.starts_with('/') && !Path.starts_with("/dev/shm/") &&
      llvm::is_contained({"dev", "proc", "sys"}, RootDirectory);
  if (!IsKernelFile && (!fs::exists(Path) || fs::is_regular_file(Path)))
    StatusHashes.try_emplace(Path, hashFileStatus(Path));
}

bool FileStatusSnapshot::hasChanged() const {
  return llvm::any_of(StatusHashes, [](const auto &Entry) {
    return hashFileStatus(Entry.first) != Entry.second;
  });
}

uint64_t FileStatusSnapshot::getHash() const {
  CacheKey Key;
  for (const auto &[Path, Hash] : StatusHashes)
    Key = CacheKey(Key, Path, Hash);
  return Key.getHash();
}

std::vector<std::string> FileStatusSnapshot::getExistingFiles() const {
  std::vector<std::string> Paths;
  for (const auto &[Path, Hash] : StatusHashes)
    if (Hash)
      Paths.push_back(Path);
  return Paths;
}

} // namespace mirls
