// Implements the `mirls-ignore: RULE, ...` and `mirls-ignore-file: RULE, ...`
// comments.
#pragma once

#include "mirlib/lint/FileContext.h"

namespace mirls {

/// One rule or group name in a suppression comment.
struct Suppression {
  StringRef Name;
  Range Loc;
  /// The line that the suppression applies to, or std::nullopt for the whole
  /// file.
  std::optional<uint32_t> Line;
  /// The range to delete to remove the name; the whole comment if it has no
  /// other name.
  Range RemovalRange;
  bool IsUsed = false;
};

/// Removes the suppressed diagnostics from C.Collector, and returns all
/// suppressions of the file.
std::vector<Suppression> applySuppressions(FileContext &C);

/// Implements the unused-suppression rule. Call it after \p EnabledRules have
/// run.
void reportUnusedSuppressions(FileContext &C,
                              ArrayRef<Suppression> Suppressions,
                              ArrayRef<const Rule *> EnabledRules);

/// Returns a fix that inserts a suppression comment above the line of \p Diag.
Fix createSuppressionFix(const SourceFile &File, const Diagnostic &Diag);

} // namespace mirls
