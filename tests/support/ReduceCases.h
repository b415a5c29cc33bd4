// Failures of llc inside a module that clang compiles, for the tests and the
// benchmark of `mirls reduce`.
#pragma once

#include "tests/support/Process.h"

namespace mirls::test {

struct ReduceCase {
  std::string Name, Kind;
  std::vector<std::string> ClangFlags, LlcFlags;
  /// An extended regular expression that matches a line of llc's failure.
  std::string Pattern;
  /// The number of instructions in the result of llvm-reduce 22.1.8, or 0 if it
  /// crashes on the input.
  size_t ReferenceInstructionCount = 0;
  /// For MIR input: the flags that compile the module to MIR, and the
  /// instructions that then replace the module's placeholder.
  std::vector<std::string> MIRFlags;
  std::string FailingMIR;

  /// Writes the module, with a RUN line, to \p Directory and returns its path.
  std::string writeInput(const TempDirectory &Directory) const;
  /// Whether the llc executable fails on \p Path as Pattern describes.
  bool isReproducedBy(const std::string &Path) const;
};

const std::vector<ReduceCase> &getReduceCases();

/// Whether \p Test, which mirls generated, is MIR and not IR.
inline bool isMIRTest(StringRef Test) { return Test.starts_with("#"); }

/// Counts the machine instructions and the IR instructions of \p Text, except
/// the `unreachable` of a machine function's IR stub.
size_t countInstructions(StringRef Text, bool IsMIR);

} // namespace mirls::test
