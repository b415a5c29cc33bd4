// Finding and reading the user's files. Each error is one line that
// names the file.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>
#include <vector>

namespace mirls {

/// \p Paths, sorted and deduplicated, with each directory replaced by the files
/// below it that end in one of \p Extensions. Hidden directories and symbolic
/// links to directories are skipped.
llvm::Expected<std::vector<std::string>>
findFiles(ArrayRef<std::string> Paths, ArrayRef<StringRef> Extensions);

inline llvm::Expected<std::vector<std::string>>
findMirFiles(ArrayRef<std::string> Paths) {
  return findFiles(Paths, {".mir"});
}

/// Reads \p Path, or standard input for `-`. Fails if the file is larger than
/// limits::MaxFileBytes.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(StringRef Path);

} // namespace mirls
