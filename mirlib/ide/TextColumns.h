// Lays out code side by side, because a hover is wide but low.
#pragma once

#include "mirlib/support/LLVM.h"
#include <string>
#include <vector>

namespace mirls {

/// VS Code's hover has room for this much code below one heading.
inline constexpr size_t MaxHoverRows = 10, MaxHoverWidth = 84;

using TextColumn = std::vector<std::string>;

/// Returns \p Columns side by side. Truncates them to MaxHoverRows, and the
/// widest ones so that the total is at most MaxHoverWidth.
std::string formatColumns(std::vector<TextColumn> Columns);

/// Distributes \p Lines over as many columns as they need and as fit.
std::vector<TextColumn> splitIntoColumns(ArrayRef<std::string> Lines);

/// Breaks \p Text at spaces into lines of at most \p Width characters.
TextColumn wrapWords(StringRef Text, size_t Width);

} // namespace mirls
