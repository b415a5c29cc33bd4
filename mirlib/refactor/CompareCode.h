// Compares the code in two llc outputs, ignoring names.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// The first differing line of a function. OldLine or NewLine is empty if that
/// output has no such line.
struct CodeDifference {
  /// Empty if the line is outside the functions of the file.
  std::string Function;
  std::string OldLine, NewLine;
};

/// Returns at most one difference per function of \p File, which is the source
/// of both outputs. Ignores the IR, `registers:` and assembly comments.
std::vector<CodeDifference> compareCode(const SourceFile &File,
                                        StringRef OldOutput,
                                        StringRef NewOutput,
                                        bool CompareLiveIns);

} // namespace mirls
