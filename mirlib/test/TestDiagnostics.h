#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/support/Diagnostic.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

/// The rule names for FileCheck failures and for all other test failures.
inline constexpr llvm::StringLiteral FailingCheckRule = "failing-check",
                                     FailingTestRule = "failing-test";

using FailureLocator = llvm::function_ref<void(
    const SourceFile &, const AnalysisContext &, TestResult &)>;

/// Runs \p File as a test, and returns a diagnostic for each failure. \p
/// LocateFailures may first move the failures to more precise lines.
std::vector<Diagnostic> computeTestDiagnostics(const SourceFile &File,
                                               const AnalysisContext &Ctx,
                                               FailureLocator LocateFailures);

} // namespace mirls
