#include "mirlib/test/TestRunner.h"
#include "mirlib/test/LitFeatures.h"
#include "mirlib/test/TestShell.h"
#include "llvm/Support/Path.h"

namespace mirls {

static TestResult createSkippedResult(std::string Reason) {
  return {Verdict::Unsupported, std::move(Reason)};
}

static TestResult createUnrunnableResult(std::string Reason) {
  return {.Outcome = Verdict::Unsupported,
          .Reason = std::move(Reason),
          .IsUnrunnable = true};
}

static TestResult createUnrunnableResult(const RunLine &Line,
                                         StringRef Reason) {
  return createUnrunnableResult(
      formatv("RUN line {0} {1}", Line.Number, Reason));
}

static TestResult createFailedResult(std::vector<TestFailure> Failures,
                                     Verdict Outcome = Verdict::Fail) {
  std::string Reason = Failures.front().Message;
  return {Outcome, std::move(Reason), std::move(Failures)};
}

static TestResult createUnresolvedResult(std::vector<TestFailure> Failures) {
  TestResult Result = createFailedResult(std::move(Failures));
  Result.IsUnresolved = true;
  return Result;
}

static TestResult createUnresolvedResult(const ScriptError &Error) {
  return createUnresolvedResult({TestFailure{Error.Loc, Error.Message}});
}

/// lit does not treat files below a directory named `Inputs` as tests.
static TestResult getResultWithoutRunLines(const SourceFile &File) {
  namespace path = llvm::sys::path;
  const std::string Reason = "the test has no RUN line";
  const std::string Directory =
      TestPaths(File.getPath()).expandSubstitutions("%S");
  if (llvm::is_contained(
          llvm::make_range(path::begin(Directory), path::end(Directory)),
          "Inputs"))
    return createSkippedResult(Reason);
  return {.Outcome = Verdict::Fail, .Reason = Reason, .IsUnresolved = true};
}

static const FeatureCondition *
findCondition(ArrayRef<FeatureCondition> Conditions, ConditionValue Value,
              const FeatureSet &Features) {
  const auto *It =
      llvm::find_if(Conditions, [&](const FeatureCondition &Condition) {
        return evaluateCondition(Condition.Expression, Features) == Value;
      });
  return It == Conditions.end() ? nullptr : It;
}

static const FeatureCondition *findXFail(const TestScript &Script,
                                         const FeatureSet &Features) {
  for (const FeatureCondition &Condition : Script.XFailConditions)
    if (Condition.Expression == "*")
      return &Condition;
  return findCondition(Script.XFailConditions, ConditionValue::True, Features);
}

/// Returns a result if the REQUIRES, UNSUPPORTED and XFAIL lines prevent
/// running the test.
static std::optional<TestResult> checkConditions(const TestScript &Script,
                                                 const FeatureSet &Features,
                                                 StringRef LLVMName) {
  using enum ConditionValue;
  // `*` is the only condition that the parser accepts and that evaluates to
  // Malformed.
  const FeatureCondition *Condition =
      findCondition(Script.RequiresConditions, Malformed, Features);
  if (!Condition) {
    if (const auto *UnmetCondition =
            findCondition(Script.RequiresConditions, False, Features))
      return createSkippedResult(
          formatv("the test requires '{0}', which this build of {1} lacks",
                  UnmetCondition->Expression, LLVMName));
    Condition =
        findCondition(Script.UnsupportedConditions, Malformed, Features);
  }
  if (Condition)
    return createUnresolvedResult(
        ScriptError{Condition->Loc, "only XFAIL accepts the condition '*'"});
  if (const auto *MetCondition =
          findCondition(Script.UnsupportedConditions, True, Features))
    return createSkippedResult(formatv(
        "the test is marked UNSUPPORTED for '{0}'", MetCondition->Expression));

  Condition = findCondition(Script.RequiresConditions, Unknown, Features);
  if (!Condition)
    Condition = findCondition(Script.UnsupportedConditions, Unknown, Features);
  if (!Condition && !findXFail(Script, Features))
    Condition = findCondition(Script.XFailConditions, Unknown, Features);
  if (Condition)
    return createUnrunnableResult(
        formatv("the test depends on '{0}', which mirls cannot evaluate",
                Condition->Expression));
  return std::nullopt;
}

/// LLVM's lit.local.cfg files skip the tests of a backend that is not built.
static std::optional<TestResult> checkBackends(const SourceFile &File,
                                               const TestScript &Script,
                                               const LitFeatures &Features,
                                               const AnalysisContext &Ctx) {
  for (const LlcCommand &Llc : Script.LlcCommands) {
    if (Ctx.UserOverrides.RunLineNumber.value_or(Llc.RunLineNumber) !=
        Llc.RunLineNumber)
      continue;
    Configuration Config{Llc.Flags};
    Ctx.UserOverrides.applyTo(Config.Flags);
    // -march overrides the architecture of the triple.
    std::string Triple = Config.Flags.hasFlag("march")
                             ? Config.Flags.getValue("march").str()
                             : Config.getTriple(File);
    if (Triple.empty() && Llc.ReadsTestFile) {
      if (Features.DefaultTriple.empty())
        return createSkippedResult(
            formatv("the test specifies no target triple, and this build of "
                    "{0} has no default target",
                    Ctx.LLVM->getName()));
      Triple = Features.DefaultTriple;
    }
    if (std::string MissingFeature = Features.findMissingBackend(Triple);
        !MissingFeature.empty())
      return createSkippedResult(formatv(
          "the target '{0}' requires '{1}', which this build of {2} lacks",
          Triple, MissingFeature, Ctx.LLVM->getName()));
  }
  return std::nullopt;
}

/// After a `cd`, any relative path may name a temporary file.
static bool usesTemporaryFile(const RunLine &Line, const TestScript &Script,
                              const TestPaths &Paths) {
  auto ChangesDirectory = [](const RunLine &Candidate) {
    return llvm::any_of(Candidate.Pipelines, [](const ShellPipeline &Pipeline) {
      return Pipeline.Commands.front().getProgram() == "cd";
    });
  };
  return Paths.mentionsTemporaryPath(Line.Text) ||
         llvm::any_of(ArrayRef(Script.RunLines).take_front(Line.Number),
                      ChangesDirectory);
}

/// Returns all RUN lines, or \p SelectedRunLine and the earlier lines that may
/// write its temporary files.
static std::vector<const RunLine *>
selectRunLines(const TestScript &Script,
               std::optional<unsigned> SelectedRunLine,
               const TestPaths &Paths) {
  std::vector<const RunLine *> Lines;
  for (const RunLine &Line : Script.RunLines)
    if (!SelectedRunLine || Line.Number == *SelectedRunLine ||
        (Line.Number < *SelectedRunLine &&
         usesTemporaryFile(Line, Script, Paths) &&
         usesTemporaryFile(Script.RunLines[*SelectedRunLine - 1], Script,
                           Paths)))
      Lines.push_back(&Line);
  return Lines;
}

/// Returns a result if one of \p Lines is malformed or unsupported.
static std::optional<TestResult>
precheckRunLines(ArrayRef<const RunLine *> Lines, TestPaths Paths) {
  for (const RunLine *Line : Lines)
    if (Line->SyntaxError && !Line->UncertaintyReason)
      return createUnresolvedResult({TestFailure{
          .Loc = Line->Loc,
          .Message = "the RUN line is malformed: " + *Line->SyntaxError,
          .RunLineNumber = Line->Number}});
  for (const RunLine *Line : Lines)
    if (std::optional<std::string> Reason = getUnsupportedReason(*Line, Paths))
      return createUnrunnableResult(*Line, *Reason);
  return std::nullopt;
}

/// Returns the status of each of \p Lines. A line that is not reached has the
/// status Passed, and adds nothing to \p Log.
static std::vector<CommandStatus>
executeRunLines(const SourceFile &File, const TestScript &Script,
                ArrayRef<const RunLine *> Lines, const AnalysisContext &Ctx,
                TestOptions Options, ExecutionLog &Log) {
  const TestPaths Paths(File.getPath());
  std::vector<std::vector<size_t>> DependencyGroups(1);
  for (auto [I, Line] : llvm::enumerate(Lines))
    (Options.KeepGoing && !usesTemporaryFile(*Line, Script, Paths)
         ? DependencyGroups.emplace_back()
         : DependencyGroups.front())
        .push_back(I);

  std::vector<CommandStatus> Statuses(Lines.size());
  std::vector<ExecutionLog> LineLogs(Lines.size());
  Ctx.parallelFor(DependencyGroups.size(), [&](size_t GroupIndex) {
    TestShell Shell(File, Ctx, Options);
    for (size_t I : DependencyGroups[GroupIndex]) {
      Statuses[I] = Shell.run(*Lines[I]);
      LineLogs[I] = Shell.takeExecutionLog();
      if (Statuses[I].Kind >
          (Options.KeepGoing ? CommandStatus::Failed : CommandStatus::Passed))
        break;
    }
  });
  for (ExecutionLog &LineLog : LineLogs) {
    llvm::move(LineLog.Outputs, std::back_inserter(Log.Outputs));
    llvm::move(LineLog.MatchedInputs, std::back_inserter(Log.MatchedInputs));
  }
  return Statuses;
}

static llvm::Expected<TestResult>
computeTestResult(const TestScript &Script, ArrayRef<const RunLine *> Lines,
                  std::vector<CommandStatus> Statuses,
                  const FeatureCondition *XFail) {
  std::vector<TestFailure> Failures;
  for (auto [Line, LineStatus] : llvm::zip_equal(Lines, Statuses)) {
    if (LineStatus.Kind == CommandStatus::Interrupted)
      return llvm::createStringError(LineStatus.Reason);
    if (LineStatus.Kind == CommandStatus::Unsupported)
      return createUnrunnableResult(*Line, LineStatus.Reason);
    llvm::move(LineStatus.Failures, std::back_inserter(Failures));
    if (LineStatus.Kind == CommandStatus::Unresolved)
      return createUnresolvedResult(std::move(Failures));
    if (LineStatus.Kind == CommandStatus::TimedOut)
      return createFailedResult(std::move(Failures), Verdict::Timeout);
    if (LineStatus.Kind == CommandStatus::OutOfMemory)
      return createFailedResult(std::move(Failures));
  }
  if (!Failures.empty())
    return createFailedResult(std::move(Failures),
                              XFail ? Verdict::XFail : Verdict::Fail);
  // XFAIL requires that some RUN line fails, not that each one does.
  if (!XFail || Lines.size() < Script.RunLines.size())
    return TestResult();
  return createFailedResult(
      {{XFail->Loc, "the test passes, but is marked XFAIL"}}, Verdict::XPass);
}

llvm::Expected<TestResult> runTest(const SourceFile &File,
                                   const AnalysisContext &Ctx,
                                   TestOptions Options) {
  const TestScript &ParsedScript = File.getTestScript();
  const std::optional<unsigned> SelectedRunLine =
      Ctx.UserOverrides.RunLineNumber;
  if (SelectedRunLine && (*SelectedRunLine == 0 ||
                          *SelectedRunLine > ParsedScript.RunLines.size()))
    return getConfigurations(File, Ctx.UserOverrides).takeError();
  if (ParsedScript.RunLines.empty())
    return getResultWithoutRunLines(File);

  std::shared_ptr<const LitFeatures> Features;
  if (llvm::Error Err = getLitFeatures(*Ctx.LLVM).moveInto(Features))
    return Err;
  std::optional<TestScript> ReparsedScript;
  if (llvm::any_of(ParsedScript.RunLines, std::mem_fn(&RunLine::IsConditional)))
    ReparsedScript.emplace(parseTestScript(ParsedScript.Lines, Features.get()));
  const TestScript &Script = ReparsedScript ? *ReparsedScript : ParsedScript;

  // These checks are in lit's order: an error that lit detects late does not
  // affect a test that it skips.
  if (Script.ParseError)
    return createUnresolvedResult(*Script.ParseError);
  if (auto Result = checkConditions(Script, *Features, Ctx.LLVM->getName()))
    return std::move(*Result);
  if (auto Result = checkBackends(File, Script, *Features, Ctx))
    return std::move(*Result);
  if (Script.DefinitionError)
    return createUnresolvedResult(*Script.DefinitionError);

  const TestPaths Paths(File.getPath());
  const std::vector<const RunLine *> Lines =
      selectRunLines(Script, SelectedRunLine, Paths);
  if (std::optional<TestResult> EarlyResult = precheckRunLines(Lines, Paths))
    return std::move(*EarlyResult);
  ExecutionLog Log;
  llvm::Expected<TestResult> Result = computeTestResult(
      Script, Lines, executeRunLines(File, Script, Lines, Ctx, Options, Log),
      findXFail(Script, *Features));
  if (Result)
    Result->Log = std::move(Log);
  return Result;
}

} // namespace mirls
