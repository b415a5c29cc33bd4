#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>
#include <string>

namespace mirls {

/// Returns the candidate with the smallest edit distance to \p Word, or
/// std::nullopt if none is close.
std::optional<std::string>
findClosestSpelling(StringRef Word, ArrayRef<std::string> Candidates);

/// Returns the message suffix "; did you mean 'closest'?", or an empty string
/// if no candidate is close.
std::string formatSpellingHint(StringRef Word,
                               ArrayRef<std::string> Candidates);

} // namespace mirls
