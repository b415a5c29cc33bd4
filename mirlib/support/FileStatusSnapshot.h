#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace mirls {

/// Detects that a file in a set was modified, replaced, created or deleted.
class FileStatusSnapshot {
public:
  /// Records the current status of \p Path, which need not exist, unless it is
  /// recorded already. Ignores directories, devices and the kernel's files.
  /// Call it before reading the file, so that no modification is missed.
  void addFile(const std::string &Path);

  bool hasChanged() const;
  /// Returns a hash of the recorded paths and their status.
  uint64_t getHash() const;
  /// Returns the paths that existed when they were added.
  std::vector<std::string> getExistingFiles() const;

private:
  /// The hash is 0 for a file that does not exist.
  std::map<std::string, uint64_t> StatusHashes;
};

} // namespace mirls
