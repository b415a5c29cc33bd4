// Finds each CHECK-NOT and -implicit-check-not that a rewrite leaves with an
// outdated name. Such a check still passes, so running the test cannot show it.
#pragma once

#include "mirlib/test/Directives.h"

namespace mirls {

struct ChangedName {
  /// The function that the name is local to; empty for a global.
  std::string Function;
  /// The names as llc prints them: a register with its `%`, an IR name without
  /// a sigil.
  std::string OldName, NewName;
};

struct StaleNegativeCheck {
  std::string Function, Reason;
  /// The line in the original file.
  uint32_t Line = 0;
};

/// The directives of \p OldFile and \p NewFile must correspond one to one.
std::vector<StaleNegativeCheck>
findStaleNegativeChecks(const SourceFile &OldFile, const SourceFile &NewFile,
                        ArrayRef<ChangedName> Names);

} // namespace mirls
