// Prints test results as text or JSON.
#pragma once

#include "mirlib/source/SourceFile.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

struct TestRecord {
  std::string Path;
  /// Null unless the result has failures.
  SourceFile::Ptr File;
  TestResult Result;
};

void printFailure(llvm::raw_ostream &OS, const SourceFile &File,
                  const TestFailure &Failure);

void printTest(const TestRecord &Test, bool ShouldListPassing);
/// Prints the count of each verdict.
void printTestSummary(ArrayRef<TestRecord> Tests);
void printTestsAsJson(ArrayRef<TestRecord> Tests);

} // namespace mirls
