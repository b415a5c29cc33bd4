#pragma once

#include "mirlib/trace/Tracer.h"

namespace mirls {

/// Tries each subtarget feature on a function in which GlobalISel or
/// SelectionDAG failed with \p Err. Returns the feature with the fewest implied
/// features that fixes the failing instruction, followed by at most one
/// alternative; or an empty list. The result is cached.
std::vector<std::string> findMissingFeatures(const SourceFile &File,
                                             const Expansion &Exp,
                                             const TraceError &Err,
                                             const AnalysisContext &Ctx);

} // namespace mirls
