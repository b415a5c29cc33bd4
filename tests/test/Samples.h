// Small input files for the tests of the test runner and of update-checks.
#pragma once

#include "mirlib/support/LLVM.h"
#include <string>

namespace mirls::test {

/// `%{llc}` runs no pass and prints MIR. The body of `f` is \p Checks, then
/// `%0:gpr64 = COPY $x0`, `$x1 = COPY %0` and \p LastInstr.
inline std::string createSampleTest(StringRef Header, StringRef Checks = "",
                                    StringRef LastInstr = "RET_ReallyLR") {
  return "# DEFINE: %{llc} = llc -mtriple=aarch64 -run-pass=none -o -\n" +
         Header.str() + "\n---\nname: f\nbody: |\n  bb.0:\n" + Checks.str() +
         "    %0:gpr64 = COPY $x0\n    $x1 = COPY %0\n    " + LastInstr.str() +
         "\n...\n";
}

/// Makes \p SampleTest valid input for the register allocator.
inline std::string addLiveness(std::string SampleTest) {
  constexpr StringRef BodyStart = "body: |\n  bb.0:\n";
  return SampleTest.replace(SampleTest.find(BodyStart), BodyStart.size(),
                            "tracksRegLiveness: true\n" + BodyStart.str() +
                                "    liveins: $x0\n");
}

inline constexpr const char *DefaultRunLine = "# RUN: %{llc} %s | FileCheck %s";

/// Returns \p Text with a byte order mark and CRLF line breaks, as a Windows
/// editor may save it.
inline std::string addBomAndCrlf(StringRef Text) {
  std::string Result = "\xEF\xBB\xBF";
  for (char C : Text.rtrim('\n'))
    Result += C == '\n' ? "\r\n" : std::string(1, C);
  // llc needs a line break after a final `...`.
  return Result.ends_with("...") ? Result + "\r\n" : Result;
}

} // namespace mirls::test
