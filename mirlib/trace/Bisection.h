#pragma once

#include "mirlib/trace/FunctionTrace.h"

namespace mirls {

/// Locates a crash or an error that has no debug location, by bisecting on the
/// number of instructions omitted from the end of \p Function. Returns an
/// instruction only if the reduced function reproduces \p Err with it and
/// compiles without it. \p Occurrence is the one-based index of \p Err among
/// the errors with the same signature.
std::optional<Origin> bisectFailure(const SourceFile &File,
                                    const FunctionHandle &Function,
                                    const PassPlan &Plan,
                                    const AnalysisContext &Ctx,
                                    const TraceError &Err, unsigned Occurrence);

} // namespace mirls
