#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/support/Markup.h"

namespace mirls {

struct Hover {
  Range Loc;
  Markup Content;
};

/// Returns whether computeHover() may run a backend job for \p Pos. If not, it
/// returns immediately, using the index and cached results.
bool hoverNeedsBackend(const SourceFile &File, Position Pos,
                       const AnalysisContext &Ctx);

/// \p WorkspaceDirectories may contain an LLVM checkout to link to.
std::optional<Hover>
computeHover(const SourceFile &File, Position Pos, const AnalysisContext &Ctx,
             ArrayRef<std::string> WorkspaceDirectories = {});

/// Starts a task on the thread pool of \p Ctx that computes the known bits
/// which a hover at \p Pos omitted to reduce latency. Later hovers in the same
/// function use the cached result.
void prefetchHoverData(const SourceFile::Ptr &File, Position Pos,
                       const AnalysisContext &Ctx);

} // namespace mirls
