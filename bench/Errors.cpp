// Measures the linter on functions with many errors of one kind.

#include "bench/Measure.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"

using namespace mirls::test;

namespace mirls::bench {

/// \p LineFormat is formatted with each index below \p LineCount. The output
/// must have \p ExpectedText for each line.
static double measureLint(const std::string &Flag, const char *LineFormat,
                          StringRef ExpectedText, unsigned LineCount) {
  std::string Body;
  for (unsigned I = 0; I < LineCount; ++I)
    Body += formatv(LineFormat, I);
  const TempDirectory Directory;
  const std::string Path =
      Directory.writeText("input.mir", createMIRText("-mtriple=aarch64", Body));
  return measureMedian(3, [&] {
    ProcessResult Result;
    const double ElapsedMs =
        measureTimeMs([&] { Result = runMirls({"lint", Flag, Path}); });
    checkResult(StringRef(Result.Stdout).count(ExpectedText) >= LineCount,
                "lint misses an error");
    return ElapsedMs;
  });
}

void measureErrorGrowth() {
  llvm::outs()
      << "| Errors in one function, ms | 1,000 | 10,000 |\n|---|--:|--:|\n";
  auto PrintRow = [](StringRef Name, const char *Flag, const char *LineFormat,
                     StringRef ExpectedText) {
    llvm::outs() << formatv("| {0} | {1:F0} | {2:F0} |\n", Name,
                            measureLint(Flag, LineFormat, ExpectedText, 1000),
                            measureLint(Flag, LineFormat, ExpectedText, 10000));
  };
  PrintRow("`lint`, undefined named registers", "--format=text",
           "%r{0}:gpr64 = COPY %value{0}\n", "is never defined");
  PrintRow("`lint --diff`, hexadecimal immediates", "--diff",
           "$x0 = MOVi64imm 0x{0}\n", "\n+    $x0 = MOVi64imm ");
}

} // namespace mirls::bench
