#pragma once

#include "mirlib/support/LLVM.h"
#include "mirlib/support/Position.h"
#include <vector>

namespace mirls {

enum class Severity { Error, Warning, Info };

inline StringRef getSeverityName(Severity Level) {
  return Level == Severity::Error     ? "error"
         : Level == Severity::Warning ? "warning"
                                      : "info";
}

struct Fix {
  std::string Title;
  std::vector<TextEdit> Edits;
  /// True if the fix is unambiguous, so that --fix can apply it.
  bool IsSafe = false;
};

struct Diagnostic {
  Range Loc;
  Severity Level = Severity::Error;
  /// The rule name, in kebab-case.
  std::string Rule;
  std::string Message;
  std::vector<Fix> Fixes;
};

} // namespace mirls
