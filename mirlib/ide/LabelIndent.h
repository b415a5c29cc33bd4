#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// If \p Line is a block's label, returns the edit that aligns it with the
/// function's first label, unless it is aligned.
std::optional<TextEdit> alignBlockLabel(const SourceFile &File, uint32_t Line);

} // namespace mirls
