// Runs lit with the installed llc and FileCheck to get reference test results.
#pragma once

#include "mirlib/source/SourceFile.h"
#include "mirlib/test/TestResult.h"
#include "tests/support/Process.h"
#include <map>

namespace mirls::test {

/// lit's name for the verdict of \p Result, in lower case.
inline std::string getLitVerdict(const TestResult &Result) {
  return Result.IsUnresolved ? "unresolved"
                             : getVerdictName(Result.Outcome).str();
}

/// Runs on copies of the files, because llc without `-o` writes its output to
/// the directory of its input.
class LitSuite {
public:
  /// \p File must have an absolute path. Thread-safe.
  void addFile(const SourceFile &File) const;

  /// Returns a map from the path of each added file to its lit result code, in
  /// lower case.
  std::map<std::string, std::string>
  runLit(StringRef LlcPath = MIRLS_LLC) const;
  /// Returns the directory that contains the copies.
  const std::string &getPath() const { return RootDirectory.getPath(); }

private:
  TempDirectory RootDirectory;
};

} // namespace mirls::test
