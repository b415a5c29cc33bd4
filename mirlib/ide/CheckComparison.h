#pragma once

#include "mirlib/source/SourceFile.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

/// Two texts for a diff editor, each without indentation.
struct CheckComparison {
  /// The patterns from the preceding label directive to the next.
  std::string Checks;
  /// llc's output for their function, or all of it if that is unknown.
  std::string Output;
};

/// Returns std::nullopt unless \p Failure is a directive that does not match
/// the output of an llc command in \p Log.
std::optional<CheckComparison>
compareChecksWithOutput(const SourceFile &File, const TestFailure &Failure,
                        const ExecutionLog &Log);

} // namespace mirls
