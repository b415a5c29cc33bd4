#include "mirlib/test/UpdateSteps.h"
#include "mirlib/backend/LlcStderr.h"

namespace mirls {

bool isLlcPipedToFileCheck(const TestScript &Script,
                           const FileCheckCommand &Check) {
  const RunLine &Line = Script.RunLines[Check.RunLineNumber - 1];
  if (Line.SyntaxError || Line.Pipelines.size() != 1)
    return false;
  const ArrayRef<ShellCommand> Commands = Line.Pipelines.front().Commands;
  const LlcCommand *Llc = Check.SourceLlc;
  return Llc && Commands.size() >= 2 && Check.Shell == &Commands.back() &&
         Llc->Shell == &Commands.drop_back().back() &&
         (Llc->ReadsTestFile || Commands.size() > 2) &&
         !Llc->Shell->expectsFailure() && Check.ChecksTestFile &&
         !Check.Shell->expectsFailure() && !Check.getInputFile();
}

bool printsMIR(const LlcFlags &Flags) {
  return llvm::any_of(
      std::array{"run-pass", "passes", "stop-before", "stop-after"},
      [&](StringRef Name) { return Flags.hasFlag(Name); });
}

std::expected<const MatchedInput *, TestFailure>
findFileCheckInput(const ValidationRun &Run, const RunLine &Line) {
  const TestFailure *Failure = Run.findFailure(Line.Number);
  if (Failure && !Failure->IsFromFileCheck)
    return std::unexpected(*Failure);
  const auto InputIt = std::ranges::find(Run.Log.MatchedInputs, Line.Number,
                                         &MatchedInput::RunLineNumber);
  if (InputIt != Run.Log.MatchedInputs.end())
    return &*InputIt;
  const auto ReasonIt = Run.InconclusiveLines.find(Line.Number);
  return std::unexpected(TestFailure{
      Line.Loc,
      ReasonIt == Run.InconclusiveLines.end()
          ? Run.Reason
          : formatv("RUN line {0} {1}", Line.Number, ReasonIt->second).str()});
}

std::optional<TestFailure> findIgnoredSubtarget(const SourceFile::Ptr &File,
                                                const FileCheckCommand &Check,
                                                const ExecutionLog &Log,
                                                RewriteValidator &Validator) {
  const RunLine &Line = File->getTestScript().RunLines[Check.RunLineNumber - 1];
  auto HasStaleChecks = [&] {
    return !Validator.runTest(File).hasPassed(Line.Number) &&
           !getOwnedDirectives(*File, Check.Prefixes).empty();
  };
  for (const LlcOutput &Llc : Log.Outputs)
    if (Llc.RunLineNumber == Line.Number)
      for (StringRef Stream : {StringRef(Llc.Stderr), StringRef(Llc.Output)})
        for (StringRef Warning : findSubtargetWarnings(Stream)) {
          const StringRef Name =
              Warning.split('\'').second.split('\'').first.ltrim("+-");
          if (StringRef(Line.Text).contains(Name) || HasStaleChecks())
            return TestFailure{.Loc = Line.Loc,
                               .Message =
                                   "llc reported a warning: " + Warning.str(),
                               .RunLineNumber = Line.Number};
        }
  return std::nullopt;
}

std::vector<TestFailure> getFileCheckFailures(const SourceFile::Ptr &File,
                                              RewriteValidator &Validator) {
  std::vector<TestFailure> Failures;
  const ValidationRun &Run = Validator.runTest(File);
  for (const RunLine &Line : File->getTestScript().RunLines)
    if (const TestFailure *Failure = Run.findFailure(Line.Number);
        Failure && Failure->IsFromFileCheck)
      Failures.push_back(*Failure);
  return Failures;
}

TestFailure createValidationFailure(const SourceFile &File,
                                    const ValidationError &Err,
                                    ArrayRef<TestFailure> NewFailures) {
  TestFailure Result{.Message = "with the new checks, " + Err.Reason,
                     .RunLineNumber = Err.RunLineNumber};
  if (Err.RunLineNumber)
    Result.Loc = File.getTestScript().RunLines[Err.RunLineNumber - 1].Loc;
  if (Err.Kind == ValidationError::Inconclusive)
    Result.Message = "the new checks cannot be validated: " + Err.Reason;
  for (const TestFailure &Failure : NewFailures)
    if (Failure.RunLineNumber == Err.RunLineNumber) {
      Result.Expected = Failure.Expected;
      Result.Actual = Failure.Actual;
    }
  return Result;
}

} // namespace mirls
