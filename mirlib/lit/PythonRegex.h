// Matches the `{{regex}}` parts of lit's conditions, which use Python's regex
// syntax.
#pragma once

#include "mirlib/support/LLVM.h"
#include <cstdint>

namespace mirls {

enum class RegexResult : uint8_t {
  NoMatch,
  Match,
  /// Python rejects the pattern.
  Malformed,
  /// The pattern uses an unsupported construct, such as a back-reference or a
  /// flag, or a size limit is exceeded.
  Unsupported,
};

/// Implements Python's `re.fullmatch` in time polynomial in the sizes of \p
/// Pattern and \p Text.
RegexResult matchPythonRegex(StringRef Pattern, StringRef Text);

} // namespace mirls
