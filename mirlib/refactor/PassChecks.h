// Generates the CHECK lines of a new test, such that they fail without its
// pass.
#pragma once

#include "mirlib/refactor/PassEffect.h"

namespace mirls {

struct PassChecks {
  /// The text of the test with its checks.
  std::string Text;
  bool FailsWithoutPass = false;
};

/// Adds checks to \p Test, whose RUN line prints \p WithPass. They cover the
/// body and what the pass changes in `frameInfo`. If \p WithoutPass would
/// satisfy those, they also cover the other keys that differ, and then whole
/// lines.
llvm::Expected<PassChecks>
generatePassChecks(const SourceFile &Test, const PrintedFunction &WithPass,
                   const PrintedFunction &WithoutPass,
                   const AnalysisContext &Ctx);

} // namespace mirls
