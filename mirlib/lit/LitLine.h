// Finds the lines that lit parses, which have a keyword such as `RUN:` at any
// column.
#pragma once

#include "mirlib/support/LLVM.h"
#include <vector>

namespace mirls {

struct LitLine {
  enum LineKind {
    Run,
    XFail,
    Requires,
    Unsupported,
    Define,
    Redefine,
    AllowRetries,
    End
  };

  LineKind Kind;
  /// The keyword with its colon, such as `RUN:`.
  StringRef Keyword;
  /// The rest of the line, without trailing whitespace.
  StringRef Text;
};

std::vector<LitLine> findLitLines(StringRef Text);

} // namespace mirls
