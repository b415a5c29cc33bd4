// Groups the functions that changed in the same way.
#pragma once

#include "mirlib/test/compare/CompareTest.h"

namespace mirls {

/// Returns a one-line description of the change from \p OldText to \p NewText,
/// such as `-add _, _, _; -slli _, _, N; +sh3add _, _, _`. It does not depend
/// on register names, nor on the position and number of the changed lines.
std::string computeChangeSignature(StringRef OldText, StringRef NewText,
                                   bool IsMIR);

struct ChangeGroup {
  StringRef Signature;
  /// In the order of the input; never empty.
  std::vector<const FunctionChange *> Members;

  /// Returns the member with the shortest diff.
  const FunctionChange &getExample() const;
};

/// Returns the groups of the changes without an error, largest first.
std::vector<ChangeGroup> groupChanges(ArrayRef<FunctionChange> Changes);

/// Returns at most \p MaxCount changes that grow, worst first: by bytes, then
/// instructions, then spills and reloads, then stack size.
std::vector<const FunctionChange *>
findWorstRegressions(ArrayRef<FunctionChange> Changes, size_t MaxCount);

} // namespace mirls
