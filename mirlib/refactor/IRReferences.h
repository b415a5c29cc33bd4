#pragma once

#include "mirlib/support/Text.h"
#include <optional>

namespace mirls {

/// A slice of a text and its replacement.
struct Replacement {
  StringRef OldText, NewText;
};

/// Returns the replacement that removes \p Name from \p Line, matching what
/// LLVM prints without IR. \p Name is an `%ir.p`, an `%ir-block.2`, or the
/// `exit` of `%bb.1.exit`. Returns std::nullopt if \p Line requires the name.
std::optional<Replacement> removeIRName(StringRef Line, StringRef Name);

} // namespace mirls
