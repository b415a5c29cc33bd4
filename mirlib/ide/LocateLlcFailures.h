// Locates a test's llc failure by tracing.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

/// Moves each pass failure in \p Result, the test result of \p File, to the
/// source instruction that caused it, and adds the pass name to its message.
void locateLlcFailures(const SourceFile &File, const AnalysisContext &Ctx,
                       TestResult &Result);

} // namespace mirls
