#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Support/FileSystem.h"

namespace mirls {

/// Calls \p Visit, in no particular order, for each entry below \p Root that is
/// not a directory. Does not follow symbolic links, and skips subdirectories
/// that are hidden or cannot be opened. Continues after any other error, and
/// returns the first. \p IsCancelled, if given, is polled once per directory.
std::error_code walkDirectory(
    StringRef Root,
    llvm::function_ref<void(const llvm::sys::fs::directory_entry &)> Visit,
    llvm::function_ref<bool()> IsCancelled = nullptr);

/// Whether the last component of \p Path starts with a dot.
bool isHiddenPath(StringRef Path);

} // namespace mirls
