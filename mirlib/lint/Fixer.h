// Applies safe fixes until it reaches a fixed point.
#pragma once

#include "mirlib/lint/Baseline.h"
#include "mirlib/lint/Linter.h"

namespace mirls {

struct FixedFile {
  /// The fixed file, or the original file if no fix was applied.
  SourceFile::Ptr File;
  /// The diagnostics of File.
  std::vector<Diagnostic> RemainingDiags;
  size_t AppliedCount = 0;
  /// Why some safe fixes were not applied; empty if all were.
  std::string Refusal;
};

/// Returns the first safe fix of \p Diag, or null if it has none.
const Fix *findSafeFix(const Diagnostic &Diag);

/// Applies only the fixes that RewriteValidator accepts, and with \p Since only
/// those of the findings that it reports.
llvm::Expected<FixedFile> applySafeFixes(const SourceFile::Ptr &File,
                                         const AnalysisContext &Ctx,
                                         const LintOptions &Options,
                                         const Baseline *Since = nullptr);

} // namespace mirls
