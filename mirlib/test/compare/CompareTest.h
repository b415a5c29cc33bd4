// Compiles a test with two compilers or two sets of flags, and finds the
// functions that differ.
#pragma once

#include "mirlib/test/compare/Compilation.h"

namespace mirls {

struct SideResult {
  /// llc's error; the other members are not set if it is not empty.
  std::string Error;
  /// False if only the other side has the function.
  bool HasFunction = true;
  CodeMetrics Metrics;
  /// See FunctionCode::Text.
  std::string Text;
};

struct FunctionChange {
  std::string Path;
  /// 0 for a file without RUN lines.
  unsigned RunLineNumber = 0;
  /// Empty if llc fails without naming a function. The other side's metrics are
  /// then those of the whole module.
  std::string Function;
  /// The first pass after which the function differs; empty if it is unknown.
  std::string Pass;
  std::string Diff;
  SideResult Before, After;
  /// See computeChangeSignature(). Empty if a side fails.
  std::string Signature;
  /// Whether the texts are MIR, and not assembly.
  bool IsMIR = false;

  bool hasError() const {
    return !Before.Error.empty() || !After.Error.empty();
  }
};

struct TestComparison {
  std::vector<FunctionChange> Changes;
  /// The number of pairs of a function and an llc command that were compared.
  size_t FunctionCount = 0;
  /// The llc commands that were not compared, and llc's warnings about the
  /// extra flags.
  std::vector<std::string> Notes;
};

/// Returns an error only if the selected RUN line does not exist or no worker
/// is available.
llvm::Expected<TestComparison> compareTest(const SourceFile &File,
                                           const ComparisonSide &Before,
                                           const ComparisonSide &After);

} // namespace mirls
