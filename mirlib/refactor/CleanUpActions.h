// The clean-ups that an editor lists for a selection. Editors request them on
// every cursor move, so this code does not run the test.
#pragma once

#include "mirlib/refactor/Simplify.h"

namespace mirls {

struct CleanUpAction {
  CleanUp Kind;
  /// Empty for CleanUp::IRSection.
  std::string Function;
  /// Whether the selection overlaps a line that the clean-up changes.
  bool IsAtSelection = false;
  /// The reason why the clean-up cannot be applied, if that is known without
  /// running the test.
  std::string DisabledReason;
};

/// Returns the actions for the IR section, if \p Selection overlaps it, and for
/// the first function that \p Selection overlaps.
std::vector<CleanUpAction> getCleanUpActions(const SourceFile &File,
                                             Range Selection,
                                             const AnalysisContext &Ctx);

} // namespace mirls
