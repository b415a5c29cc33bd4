// Runs a file as lit would, if TestShell supports its RUN lines. No shell is
// started: `%s` is the SourceFile's text, and `%t` is an in-memory buffer.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

/// Runs all RUN lines, or the one that \p Ctx selects, with the overrides of \p
/// Ctx. Returns an error only if the selected RUN line does not exist, no
/// worker is available, or the request is cancelled.
llvm::Expected<TestResult> runTest(const SourceFile &File,
                                   const AnalysisContext &Ctx,
                                   TestOptions Options = {});

} // namespace mirls
