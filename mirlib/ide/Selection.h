#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// Returns the "expand selection" ranges at \p Pos, innermost first. Each range
/// contains the previous one. The result is never empty.
std::vector<Range> computeSelectionRanges(const SourceFile &File, Position Pos);

} // namespace mirls
