#pragma once

#include "mirlib/support/LLVM.h"
#include <string>
#include <vector>

namespace mirls::test {

/// Returns the IR that `clang -O2` emits for the freestanding C file \p Path,
/// with value names. \p Flags follow the default flags. Throws if clang fails.
std::string compileToIR(const std::string &Path, StringRef Triple,
                        const std::vector<std::string> &Flags = {});

} // namespace mirls::test
