#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/support/Diagnostic.h"

namespace mirls {

struct LintOptions {
  /// Rule or group names. An empty SelectedRules selects all rules.
  std::vector<std::string> SelectedRules, IgnoredRules;
  /// Whether "all rules" includes those that run the passes of the RUN lines.
  bool RunPasses = false;
};

/// Returns the diagnostics of \p File in source order. Fails only if the linter
/// cannot run: the selected RUN line does not exist, or no worker is available.
llvm::Expected<std::vector<Diagnostic>> runLinter(const SourceFile &File,
                                                  const AnalysisContext &Ctx,
                                                  const LintOptions &Options);

} // namespace mirls
