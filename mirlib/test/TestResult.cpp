#include "mirlib/test/TestResult.h"

namespace mirls {

StringRef getVerdictName(Verdict Outcome) {
  constexpr StringRef Names[] = {"pass",  "fail",        "xfail",
                                 "xpass", "unsupported", "timeout"};
  return Names[static_cast<int>(Outcome)];
}

LlcFlags disablePasses(const LlcFlags &Flags) {
  if (Flags.getListValues("run-pass") == std::vector<std::string>{"none"} ||
      !(Flags.hasFlag("run-pass") || Flags.hasFlag("passes") ||
        Flags.hasFlag("stop-before") || Flags.hasFlag("stop-after")))
    return Flags;
  LlcFlags Result = Flags.dropPassFlags();
  Result.addFlag("run-pass", "none");
  return Result;
}

std::string TestFailure::formatComparison() const {
  return (Expected ? "expected: " + *Expected : "") +
         (Expected && Actual ? "\n" : "") +
         (Actual ? "actual:   " + *Actual : "");
}

} // namespace mirls
