// Cross-reference listings: the lines that define or reference a name.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

struct CrossReferenceQuery {
  /// The name in MIR body syntax: `%2`, `%bb.1`, `$x10`, `@callee`, `G_ADD`.
  std::string Name;
  bool IsDefinitionsOnly = false;
  /// Restricts the search to one function; empty to search all functions.
  std::string FunctionName;
};

struct CrossReferenceRow {
  /// The range of the first match on the line.
  Range Loc;
  /// The text of the line, without indentation.
  std::string Text;
  /// The enclosing function; empty if the line is outside any function.
  std::string FunctionName;
  /// Whether the line is a FileCheck directive that spells the opcode.
  bool IsCheck = false;
  /// In a log, the dump's DumpBanner::formatPosition().
  std::string PassPosition;
};

/// Returns an error that lists example names if \p Name is not a valid name.
llvm::Error validateName(StringRef Name);

/// Returns one row for each line that matches \p Query, in source order.
std::vector<CrossReferenceRow>
findCrossReferences(const SourceFile &File, const CrossReferenceQuery &Query);

std::string formatListing(StringRef Path, const CrossReferenceQuery &Query,
                          ArrayRef<CrossReferenceRow> Rows);

} // namespace mirls
