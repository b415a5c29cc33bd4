// Generates a single-pass test from a function in IR or MIR.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/refactor/GeneratedTest.h"
#include "mirlib/source/FunctionHandle.h"

namespace mirls {

/// Returns a passing test of \p Pass on \p Function, which is the first of
/// these that applies:
/// - a reduced test that expects llc's failure in or before \p Pass;
/// - the simplified MIR before \p Pass, if \p Pass alone turns that into the
///   pipeline's output;
/// - the function as it is, with a RUN line that stops after \p Pass.
llvm::Expected<GeneratedTest> makeTest(const SourceFile &File,
                                       const FunctionHandle &Function,
                                       StringRef Pass,
                                       const AnalysisContext &Ctx);

} // namespace mirls
