// Replaces the CHECK lines in the IR of a test, as update_llc_test_checks.py
// does.
#pragma once

#include "mirlib/test/assembly/CheckTable.h"

namespace mirls {

struct AssemblyCheckText {
  /// The new text of the whole file.
  std::string Text;
  /// The sorted lines of the directives that were removed.
  std::vector<uint32_t> ReplacedLines;
  /// The subset of ReplacedLines that holds a CHECK-NOT.
  std::vector<uint32_t> ReplacedNegativeLines;
  std::vector<std::string> Notes;
};

/// Fails if a RUN line would no longer check a function, or if no function
/// gets any checks.
std::expected<AssemblyCheckText, TestFailure>
writeAssemblyChecks(const SourceFile &File, CheckTable &AssemblyTable,
                    CheckTable &MIRTable, const UpdateOptions &Options);

} // namespace mirls
