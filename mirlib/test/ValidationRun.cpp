#include "mirlib/test/ValidationRun.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/test/TestRunner.h"
#include "mirlib/test/TestShell.h"

namespace mirls {

bool ValidationRun::isConclusive() const {
  return Outcome == Verdict::Pass || Outcome == Verdict::Fail ||
         Outcome == Verdict::XFail || Outcome == Verdict::XPass;
}

bool ValidationRun::hasPassed(unsigned RunLineNumber) const {
  return !InconclusiveLines.contains(RunLineNumber) &&
         !findFailure(RunLineNumber);
}

const TestFailure *ValidationRun::findFailure(unsigned RunLineNumber) const {
  auto It = llvm::find_if(Failures, [&](const TestFailure &Failure) {
    return Failure.RunLineNumber == RunLineNumber;
  });
  return It == Failures.end() ? nullptr : &*It;
}

std::string ValidationRun::getLlcError() const {
  if (llvm::all_of(Log.Outputs,
                   [](const LlcOutput &Llc) { return Llc.IsSuccess; }))
    return "";
  for (const TestFailure &Failure : Failures)
    if (!Failure.IsFromFileCheck) {
      StringRef Message = Failure.Message;
      Message.consume_front("llc failed: ");
      return Message.str();
    }
  return "";
}

size_t ValidationRun::countMatches() const {
  size_t NumMatches = 0;
  for (const MatchedInput &Check : Log.MatchedInputs)
    NumMatches += Check.Matches.size();
  return NumMatches;
}

std::string getFirstErrorMessage(const LlcResult &Llc) {
  if (std::optional<StringRef> Message = findFirstErrorMessage(Llc.Stderr))
    return Message->str();
  if (Llc.Failure)
    return Llc.Failure->formatMessage();
  const StringRef FirstLine = StringRef(Llc.Stderr).trim().split('\n').first;
  return FirstLine.empty() ? "llc failed without an error message"
                           : FirstLine.str();
}

static llvm::Expected<ValidationRun> parseAndPrint(const SourceFile &File,
                                                   const AnalysisContext &Ctx) {
  ValidationRun Run;
  llvm::Expected<Configuration> Config =
      getFirstConfiguration(File, Ctx.UserOverrides);
  if (!Config) {
    Run.Outcome = Verdict::Unsupported;
    Run.InconclusiveLines[0] = Run.Reason = toString(Config.takeError());
    return Run;
  }
  LlcJob Job{Config->Flags.dropPassFlags(), "input.mir", File.getText()};
  Job.Flags.addFlag("run-pass", "none");
  const LlcResult Llc = Ctx.LLVM->runLlcJob(Job);
  if (Llc.Failure && Llc.Failure->Kind == JobFailure::Unavailable)
    return llvm::createStringError(Llc.Failure->formatMessage());
  if (!Llc.isSuccess()) {
    Run.Outcome = Verdict::Fail;
    Run.Reason = getFirstErrorMessage(Llc);
    Run.Failures.push_back({.Message = Run.Reason});
  }
  Run.Log.Outputs.push_back({0, Llc.Stdout, Llc.Stderr, Llc.isSuccess()});
  return Run;
}

/// Runs those RUN lines of an unsupported test that mirls can run. Only
/// FileCheck's failures are conclusive: llc's may be due to an unmet REQUIRES.
static llvm::Error runSupportedLines(const SourceFile &File,
                                     const AnalysisContext &Ctx,
                                     TestOptions Options, ValidationRun &Run) {
  TestShell Shell(File, Ctx, Options);
  TestPaths Paths(File.getPath());
  for (const RunLine &Line : File.getTestScript().RunLines) {
    CommandStatus LineStatus{
        .Kind = CommandStatus::Unsupported,
        .Reason = Line.SyntaxError
                      ? "is malformed"
                      : getUnsupportedReason(Line, Paths).value_or("")};
    if (LineStatus.Reason.empty())
      LineStatus = Shell.run(Line);
    if (LineStatus.Kind == CommandStatus::Interrupted)
      return llvm::createStringError(LineStatus.Reason);
    if (LineStatus.Kind == CommandStatus::Passed)
      continue;
    if (LineStatus.Failures.empty())
      Run.InconclusiveLines[Line.Number] = LineStatus.Reason;
    else if (!LineStatus.Failures.front().IsFromFileCheck)
      Run.InconclusiveLines[Line.Number] =
          "fails: " + LineStatus.Failures.front().Message;
    llvm::append_range(Run.Failures, LineStatus.Failures);
  }
  Run.Log = Shell.takeExecutionLog();
  return llvm::Error::success();
}

llvm::Expected<ValidationRun> runForValidation(const SourceFile &File,
                                               const AnalysisContext &Ctx,
                                               TestOptions Options) {
  if (File.getTestScript().RunLines.empty())
    return parseAndPrint(File, Ctx);
  AnalysisContext CtxWithoutOverrides = Ctx;
  CtxWithoutOverrides.UserOverrides = {};
  Options.KeepGoing = true;
  llvm::Expected<TestResult> Result =
      runTest(File, CtxWithoutOverrides, Options);
  if (!Result)
    return Result.takeError();
  ValidationRun Run{std::move(*Result), {}};
  if (Run.isConclusive())
    return Run;
  // Failures without a conclusive verdict are timeouts, so the lines are not
  // run again.
  if (!Run.Failures.empty())
    for (const RunLine &Line : File.getTestScript().RunLines)
      Run.InconclusiveLines[Line.Number] = "has no result: " + Run.Reason;
  else if (llvm::Error Err =
               runSupportedLines(File, CtxWithoutOverrides, Options, Run))
    return Err;
  return Run;
}

} // namespace mirls
