#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// An inclusive range of lines. FirstLine stays visible when it is folded.
struct FoldRange {
  uint32_t FirstLine = 0, LastLine = 0;
  bool IsComment = false;
};

/// Returns the fold ranges of documents, YAML entries, blocks, bundles, IR
/// entities and consecutive comment lines, sorted by FirstLine. The ranges are
/// properly nested and start on distinct lines. If there are more than \p
/// MaxCount, the shortest are dropped.
std::vector<FoldRange> computeFoldRanges(const SourceFile &File,
                                         size_t MaxCount = SIZE_MAX);

} // namespace mirls
