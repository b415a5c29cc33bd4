// An error-tolerant scan of a .td file, for the positions that LLVM's TableGen
// library does not keep and for files that it cannot parse.
#pragma once

#include "mirlib/support/LLVM.h"
#include <vector>

namespace mirls {

/// Removes the next token from \p Remaining and returns it, or an empty string
/// at the end. A string literal and a code block are one token each.
StringRef takeTableGenToken(StringRef &Remaining);

struct TableGenStatement {
  enum StatementKind { Def, Defm, Class, Multiclass };

  StatementKind Kind = Def;
  /// From the keyword to the end of the list of parent classes.
  StringRef Text;
  /// The identifier or string that the name starts with, without quotes. Empty
  /// if the statement is anonymous.
  StringRef Name;
  /// False if the name is an expression, such as `ADD # size`.
  bool HasLiteralName = false;
  std::vector<StringRef> ParentClasses;
  /// The name of the multiclass that contains the statement, or empty.
  StringRef EnclosingMulticlass;
};

/// Returns the `def`, `defm`, `class` and `multiclass` statements of \p Text in
/// source order. All strings are slices of \p Text.
std::vector<TableGenStatement> parseTableGenOutline(StringRef Text);

/// Returns the file name of each `include` in \p Text, even in a comment or in
/// a disabled `#ifdef`.
std::vector<StringRef> findTableGenIncludes(StringRef Text);

} // namespace mirls
