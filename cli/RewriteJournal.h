#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Support/Error.h"

namespace mirls {

/// Calls rewriteFile(). If SIGINT, SIGTERM or SIGHUP later terminates mirls, it
/// first completes the writes in progress and lists the changed files.
/// Thread-safe.
llvm::Error rewriteAndRecordFile(StringRef Path, StringRef OldText,
                                 StringRef NewText);

} // namespace mirls
