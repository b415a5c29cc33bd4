#include "mirlib/test/TestDiagnostics.h"
#include "mirlib/test/TestRunner.h"
#include <thread>

using namespace std::chrono_literals;

namespace mirls {

/// Debounces edits, because a running job cannot be cancelled. The delay ranges
/// from zero for a small file to 500 ms for a large one.
static void waitForDebounce(const SourceFile &File,
                            const AnalysisContext &Ctx) {
  constexpr uint32_t LinesPerStep = 1000, MaxSteps = 25;
  for (uint32_t RemainingSteps =
           std::min(File.getEndPosition().Line / LinesPerStep, MaxSteps);
       RemainingSteps > 0 && !Ctx.isCancelled(); --RemainingSteps)
    std::this_thread::sleep_for(20ms);
}

std::vector<Diagnostic> computeTestDiagnostics(const SourceFile &File,
                                               const AnalysisContext &Ctx,
                                               FailureLocator LocateFailures) {
  waitForDebounce(File, Ctx);
  // The first batch of published diagnostics already reports any error that
  // prevents LLVM from running.
  std::optional<TestResult> Result =
      llvm::expectedToOptional(runTest(File, Ctx));
  std::vector<Diagnostic> Diags;
  if (!Result || !Result->isFailure())
    return Diags;
  LocateFailures(File, Ctx, *Result);
  for (const TestFailure &Failure : Result->Failures) {
    std::string Message = Failure.Message;
    if (Failure.RunLineNumber && File.getTestScript().RunLines.size() > 1)
      Message += formatv(" (RUN line {0})", Failure.RunLineNumber);
    if (const std::string Comparison = Failure.formatComparison();
        !Comparison.empty())
      Message += "\n" + Comparison;
    Diags.push_back(
        {Failure.Loc, Severity::Error,
         (Failure.IsFromFileCheck ? FailingCheckRule : FailingTestRule).str(),
         std::move(Message)});
  }
  return Diags;
}

} // namespace mirls
