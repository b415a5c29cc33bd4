// Converts between byte columns, which mirlib uses, and UTF-16 or code point
// columns.
#pragma once

#include "mirlib/support/LLVM.h"

namespace mirls {

enum class ColumnUnit { Byte, Utf16, CodePoint };

uint32_t convertFromByteColumn(StringRef Line, uint32_t ByteColumn,
                               ColumnUnit Unit);

/// Clamps \p Column to the end of \p Line.
uint32_t convertToByteColumn(StringRef Line, uint32_t Column, ColumnUnit Unit);

} // namespace mirls
