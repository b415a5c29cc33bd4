// Regenerates a test's CHECK lines as update_mir_test_checks.py or
// update_llc_test_checks.py does.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

struct CheckUpdate {
  /// The text of the whole file; unchanged if Error is set.
  std::string Text;
  /// Why the file was not updated: llc failed, two RUN lines need different
  /// checks under one prefix, the new checks would break or weaken the test,
  /// and so on.
  std::optional<TestFailure> Error;
  /// The failures that occur with both the old and the new checks. Their ranges
  /// refer to Text.
  std::vector<TestFailure> RemainingFailures;
  /// Notes for the user, such as which RUN lines were skipped.
  std::vector<std::string> Notes;
};

/// Uses every RUN line of the form `llc ... %s | FileCheck %s`, ignoring the
/// overrides in \p Ctx, and runs the test with the new checks. Returns an error
/// only if no worker is available or the request is cancelled.
llvm::Expected<CheckUpdate> updateChecks(const SourceFile &File,
                                         const AnalysisContext &Ctx);

/// Whether the first line of \p File has the autogeneration note of
/// one of those scripts.
bool hasGeneratedChecks(const SourceFile &File);

} // namespace mirls
