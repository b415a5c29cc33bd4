// Determines what LLVM's errors omit: the pass name, the source instruction,
// and whether the input was already invalid. This runs additional jobs, but
// only if a trace has an error.
#pragma once

#include "mirlib/trace/FunctionTrace.h"

namespace mirls {

/// Fills in the missing fields of the errors in \p Trace, which is the result
/// of running \p Plan on \p Function.
void analyzeFailures(const SourceFile &File, const FunctionHandle &Function,
                     const PassPlan &Plan, const AnalysisContext &Ctx,
                     FunctionTrace &Trace);

} // namespace mirls
