// Runs the tests that make-test and reduce generate with the real tools.
#pragma once

#include "tests/support/LitSuite.h"
#include "tests/support/ReduceCases.h"
#include "llvm/Support/Regex.h"

namespace mirls::test {

/// Returns lit's verdict for each of \p Tests.
inline std::vector<std::string> runTestsInLit(ArrayRef<std::string> Tests,
                                              StringRef LlcPath = MIRLS_LLC) {
  const LitSuite Suite;
  std::vector<std::string> Paths;
  for (const auto &[Index, Text] : llvm::enumerate(Tests)) {
    Paths.push_back(formatv("/{0}.{1}", Index, isMIRTest(Text) ? "mir" : "ll"));
    Suite.addFile(*SourceFile::parse(Paths.back(), Text));
  }
  std::map<std::string, std::string> VerdictByPath = Suite.runLit(LlcPath);
  std::vector<std::string> Verdicts;
  Verdicts.reserve(Paths.size());
  for (const std::string &Path : Paths)
    Verdicts.push_back(VerdictByPath[Path]);
  return Verdicts;
}

/// Returns \p Test, a result of make-test, with a RUN line that omits its pass.
inline std::string removePassFromTest(StringRef Test) {
  return llvm::Regex("-run-pass=[^ ]*")
      .sub("-run-pass=none",
           llvm::Regex("-stop-after=").sub("-stop-before=", Test));
}

} // namespace mirls::test
