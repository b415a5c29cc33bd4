// Rewrites a file so that no failure or kill leaves it incomplete.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Support/Error.h"

namespace mirls {

/// Atomically replaces the contents of \p Path with \p NewText, preserving its
/// mode, its owner and any symbolic link to it. Fails without modifying the
/// file if it is read-only or its contents differ from \p OldText.
llvm::Error rewriteFile(StringRef Path, StringRef OldText, StringRef NewText);

} // namespace mirls
