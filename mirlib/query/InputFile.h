// Reads a FILE argument in any of the formats that the commands accept.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Reads \p Path, or standard input for `-`. Bitcode becomes the IR that
/// llvm-dis prints; only bitcode needs Ctx.LLVM. For a C or C++ file, the error
/// gives the clang command that generates its IR.
llvm::Expected<SourceFile::Ptr> readInputFile(StringRef Path,
                                              const AnalysisContext &Ctx);

/// Whether readInputFile() may need a backend for \p Path.
bool mayBeBitcodeFile(StringRef Path);

} // namespace mirls
