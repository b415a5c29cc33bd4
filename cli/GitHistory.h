// Reads files at an earlier git revision. git is executed without a shell.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace mirls {

struct ChangedFile {
  /// As given on the command line.
  std::string Path;
  std::string Repository;
  /// The git object name of the old contents; empty for a new file.
  std::string OldBlob;

  llvm::Expected<std::string> readOldText() const;
};

/// The files in \p Paths that differ from the merge base of HEAD and
/// \p Revision, including uncommitted changes and untracked files. A directory
/// stands for the `.mir` and `.ll` files below it that git does not ignore.
llvm::Expected<std::vector<ChangedFile>>
findChangedFiles(StringRef Revision, ArrayRef<std::string> Paths);

/// \p Path relative to the root of its git working tree, if it is in one.
std::optional<std::string> getRepositoryRelativePath(StringRef Path);

} // namespace mirls
