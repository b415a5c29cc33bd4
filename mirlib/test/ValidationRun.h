// Runs one version of a test for RewriteValidator, with a result per RUN line.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/test/TestResult.h"
#include <map>

namespace mirls {

struct ValidationRun : TestResult {
  /// Maps the number of each RUN line that neither passed nor failed to the
  /// reason.
  std::map<unsigned, std::string> InconclusiveLines;

  /// Whether Outcome is a definite pass or failure of the whole test.
  bool isConclusive() const;
  bool hasPassed(unsigned RunLineNumber) const;
  /// Returns the first failure of RUN line \p RunLineNumber, or null.
  const TestFailure *findFailure(unsigned RunLineNumber) const;
  /// The message of the first unexpected llc failure; empty if there is none.
  std::string getLlcError() const;
  size_t countMatches() const;
};

/// Runs all RUN lines, ignoring the overrides in \p Ctx, and continues after a
/// failure. A file without RUN lines is parsed and printed for the target of \p
/// Ctx or of its IR, as RUN line 0. Returns an error only for a failure of
/// mirls itself.
llvm::Expected<ValidationRun> runForValidation(const SourceFile &File,
                                               const AnalysisContext &Ctx,
                                               TestOptions Options);

/// Returns a one-line error message for the failed job \p Llc.
std::string getFirstErrorMessage(const LlcResult &Llc);

} // namespace mirls
