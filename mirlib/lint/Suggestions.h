#pragma once

#include "mirlib/support/LLVM.h"
#include <string>
#include <vector>

namespace mirls {

/// Returns up to three of \p Candidates with the smallest edit distance to \p
/// Word, each prefixed with \p Sigil.
std::vector<std::string> findClosestNames(StringRef Word,
                                          ArrayRef<std::string> Candidates,
                                          StringRef Sigil = "");

} // namespace mirls
