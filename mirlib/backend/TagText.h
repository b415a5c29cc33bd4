// How a tag (see Trace.h) is encoded as a debug location, and how to find it
// in LLVM's messages, which print locations as `file:line:column`.
#pragma once

#include "mirlib/support/LLVM.h"

namespace mirls {

inline constexpr uint32_t NoTag = 0;

/// In the embedded LLVM a tag is the line of a location with this column.
inline constexpr uint32_t TagColumn = UINT16_MAX;
/// For an external llc the tag is added to this line number, which exceeds
/// every line number in the file. The column counts the job's functions from 1,
/// since a remark names a location or a function, never both.
inline constexpr uint32_t FirstTagLine = 1U << 30;

inline uint32_t getTagOfLine(uint32_t Line) {
  return Line > FirstTagLine ? Line - FirstTagLine : NoTag;
}

/// The first tag in \p Message, or NoTag.
uint32_t findTag(StringRef Message);

/// \p Message without the locations that are tags or unknown.
std::string removeTags(StringRef Message);

} // namespace mirls
