// Orders a batch of files so that few workers have to be started for it.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Partitions the indexes of \p Files into small groups of files that probably
/// have the same target, and so can share a worker and its subtarget. Groups
/// with similar targets are adjacent.
std::vector<SmallVector<size_t>> groupFilesByTarget(ArrayRef<std::string> Files,
                                                    const AnalysisContext &Ctx);

} // namespace mirls
