// Compares the machine functions that two llc runs print.
#pragma once

#include "mirlib/refactor/reduce/Candidate.h"

namespace mirls {

/// One function of llc's output.
struct PrintedFunction {
  LlcResult Result;
  SourceFile::Ptr Output;
  /// Null if llc failed or did not print the function.
  const Section *Function = nullptr;
};

PrintedFunction printFunction(const Candidate &Input, StringRef Name,
                              const AnalysisContext &Ctx);

/// The first line that differs in one top-level key of two functions.
struct KeyDifference {
  /// `body`, `frameInfo` and so on.
  std::string Key;
  /// Empty if that function has no such line.
  std::string OldLine, NewLine;
};

/// Returns the differences in the body, first, and in the other keys. Ignores
/// IR names, the numbers of registers, blocks and stack objects, `registers:`,
/// and properties such as `isSSA`.
std::vector<KeyDifference> compareFunctionKeys(const Document &OldFunction,
                                               const Document &NewFunction);

} // namespace mirls
