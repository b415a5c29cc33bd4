#pragma once

#include "mirlib/source/FunctionHandle.h"

namespace mirls {

/// Returns the function that `--function` \p Name selects, or the only function
/// of \p File if \p Name is empty.
llvm::Expected<FunctionHandle> selectFunction(const SourceFile &File,
                                              StringRef Name);

} // namespace mirls
