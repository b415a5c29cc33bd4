#include "mirlib/test/compare/CompareTest.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/support/Diff.h"
#include "mirlib/test/ValidationRun.h"
#include "mirlib/test/compare/ChangeGroups.h"

namespace mirls {

namespace {

struct CommandComparison : TestComparison {
  /// Set if no worker is available.
  std::string ToolError;
};

} // namespace

static SideResult getSideResult(const FunctionCode *Function) {
  return Function
             ? SideResult{.Metrics = Function->Metrics, .Text = Function->Text}
             : SideResult{.HasFunction = false,
                          .Metrics = {.CodeBytes = 0, .StackBytes = 0}};
}

static std::string findFailingFunction(const LlcResult &Result) {
  std::string Name = parseLlcStderr(Result.Stderr).RejectedFunction.str();
  if (Name.empty() && Result.Failure)
    Name = parseRunningPass(Result.Failure->PassContext).Function;
  return Name;
}

static FunctionChange createFailureChange(Compilation &Before,
                                          Compilation &After) {
  FunctionChange Change;
  Change.Function = findFailingFunction(
      (After.getResult().isSuccess() ? Before : After).getResult());
  auto GetResult = [&](Compilation &Side) -> SideResult {
    if (!Side.getResult().isSuccess())
      return {getFirstErrorMessage(Side.getResult())};
    Side.measureSizes();
    if (!Change.Function.empty())
      return getSideResult(Side.findFunction(Change.Function));
    SideResult Result{.Metrics = {.CodeBytes = 0, .StackBytes = 0}};
    for (const FunctionCode &Function : Side.getFunctions())
      Result.Metrics += Function.Metrics;
    return Result;
  };
  Change.Before = GetResult(Before);
  Change.After = GetResult(After);
  return Change;
}

/// Sets the pass of each of \p Changes. The IR passes are dumped only for the
/// functions whose IR differs at the instruction selector.
static void findDifferingPasses(Compilation &Before, Compilation &After,
                                std::vector<FunctionChange> &Changes) {
  std::vector<StringRef> Names;
  Names.reserve(Changes.size());
  for (const FunctionChange &Change : Changes)
    Names.push_back(Change.Function);
  auto BeforeDumps = Before.dumpMachinePasses(Names);
  auto AfterDumps = After.dumpMachinePasses(Names);

  std::vector<FunctionChange *> IRChanges;
  Names.clear();
  for (FunctionChange &Change : Changes) {
    const FunctionStates &Old = BeforeDumps[Change.Function];
    const FunctionStates &New = AfterDumps[Change.Function];
    if (Old.MachineStates.empty() || New.MachineStates.empty())
      continue;
    const PassDivergence Divergence =
        findPassDivergence(Old.MachineStates, New.MachineStates);
    Change.Pass = Divergence.Pass;
    if (Change.Pass.empty() && !After.isMIR())
      Change.Pass = "asm-printer";
    if (Divergence.IsAtStart && !Old.IRStates.empty() &&
        !New.IRStates.empty() &&
        Old.IRStates.back().Hash != New.IRStates.back().Hash) {
      IRChanges.push_back(&Change);
      Names.push_back(Change.Function);
    }
  }
  if (IRChanges.empty())
    return;
  auto OldIR = Before.dumpIRPasses(
      Names, BeforeDumps[Names.front()].MachineStates.front().Pass);
  auto NewIR = After.dumpIRPasses(
      Names, AfterDumps[Names.front()].MachineStates.front().Pass);
  for (FunctionChange *Change : IRChanges) {
    if (OldIR.empty() || NewIR.empty()) {
      Change->Pass.clear();
      continue;
    }
    PassDivergence Divergence = findPassDivergence(
        OldIR[Change->Function].IRStates, NewIR[Change->Function].IRStates);
    // Two versions of LLVM may print the same input differently.
    if (!Divergence.Pass.empty() &&
        (!Divergence.IsAtStart || Before.hasSameMajorVersion(After)))
      Change->Pass = std::move(Divergence.Pass);
  }
}

static void compareFunctions(Compilation &Before, Compilation &After,
                             TestComparison &Result) {
  std::vector<StringRef> ChangedNames;
  for (const FunctionCode &New : After.getFunctions())
    if (const FunctionCode *Old = Before.findFunction(New.Name);
        !Old || Old->CanonicalText != New.CanonicalText)
      ChangedNames.push_back(New.Name);
  Result.FunctionCount = After.getFunctions().size();
  for (const FunctionCode &Old : Before.getFunctions())
    if (!After.findFunction(Old.Name)) {
      ChangedNames.push_back(Old.Name);
      ++Result.FunctionCount;
    }
  if (ChangedNames.empty())
    return;

  Before.measureSizes();
  After.measureSizes();
  for (StringRef Name : ChangedNames) {
    const FunctionCode *Old = Before.findFunction(Name);
    const FunctionCode *New = After.findFunction(Name);
    const StringRef OldText = Old ? StringRef(Old->Text) : "";
    const StringRef NewText = New ? StringRef(New->Text) : "";
    Result.Changes.push_back(
        {.Function = Name.str(),
         .Diff = formatUnifiedDiff(OldText, NewText, "before", "after"),
         .Before = getSideResult(Old),
         .After = getSideResult(New),
         .Signature = computeChangeSignature(OldText, NewText, After.isMIR()),
         .IsMIR = After.isMIR()});
  }
  findDifferingPasses(Before, After, Result.Changes);
}

/// Returns llc's warning if it ignores a CPU or a feature of \p ExtraFlags.
static std::optional<StringRef>
findExtraFlagWarning(const LlcResult &Result, const LlcFlags &ExtraFlags) {
  for (StringRef Warning : findSubtargetWarnings(Result.Stderr))
    for (StringRef Flag : {"mattr", "mcpu"})
      if (llvm::is_contained(ExtraFlags.getListValues(Flag),
                             Warning.split('\'').second.split('\'').first))
        return Warning;
  return std::nullopt;
}

static CommandComparison compareCommand(LlcJob BeforeJob, LlcJob AfterJob,
                                        bool ExpectsFailure,
                                        const ComparisonSide &BeforeSide,
                                        const ComparisonSide &AfterSide) {
  CommandComparison Result;
  Compilation Before(std::move(BeforeJob), *BeforeSide.Ctx.LLVM);
  Compilation After(std::move(AfterJob), *AfterSide.Ctx.LLVM);
  const LlcResult &Old = Before.getResult(), &New = After.getResult();
  for (auto [Llc, Side] :
       {std::pair(&Old, &BeforeSide), std::pair(&New, &AfterSide)}) {
    if (Llc->Failure && Llc->Failure->Kind == JobFailure::Unavailable)
      return {{}, Llc->Failure->formatMessage()};
    if (!Llc->UnsupportedFlag.empty() || Llc->WasFileAccessDenied) {
      Result.Notes.push_back(
          Llc->WasFileAccessDenied
              ? "not compared: llc opens a file other than its input and output"
              : "not compared: mirls does not support '-" +
                    Llc->UnsupportedFlag + "'");
      return Result;
    }
    if (auto Warning = findExtraFlagWarning(*Llc, Side->ExtraFlags))
      Result.Notes.push_back(Warning->str());
  }

  if (Old.isSuccess() && New.isSuccess()) {
    compareFunctions(Before, After, Result);
    return Result;
  }
  FunctionChange Change = createFailureChange(Before, After);
  if (ExpectsFailure && !Old.isSuccess() && !New.isSuccess())
    return Result;
  if (Change.Before.Error == Change.After.Error)
    Result.Notes.push_back("not compared: both sides fail: " +
                           Change.After.Error);
  else
    Result.Changes.push_back(std::move(Change));
  return Result;
}

llvm::Expected<TestComparison> compareTest(const SourceFile &File,
                                           const ComparisonSide &Before,
                                           const ComparisonSide &After) {
  const AnalysisContext &Ctx = After.Ctx;
  if (llvm::Error Err = getConfigurations(File, Ctx.UserOverrides).takeError())
    return Err;
  const TestScript &Script = File.getTestScript();
  std::map<size_t, LlcJob> BeforeJobs = collectLlcJobs(File, Before);
  std::map<size_t, LlcJob> AfterJobs = collectLlcJobs(File, After);
  auto GetRunLineNumber = [&](size_t Index) {
    return Script.RunLines.empty() ? 0
                                   : Script.LlcCommands[Index].RunLineNumber;
  };

  std::vector<CommandComparison> Commands(
      Script.RunLines.empty() ? 1 : Script.LlcCommands.size());
  Ctx.parallelFor(Commands.size(), [&](size_t I) {
    const unsigned RunLineNumber = GetRunLineNumber(I);
    if (Ctx.UserOverrides.RunLineNumber.value_or(RunLineNumber) !=
        RunLineNumber)
      return;
    if (!BeforeJobs.contains(I) || !AfterJobs.contains(I))
      Commands[I].Notes.emplace_back(
          RunLineNumber ? "not compared: mirls cannot produce llc's input"
                        : "not compared: the file has no RUN line and no "
                          "target triple; pass --mtriple");
    else
      Commands[I] = compareCommand(
          std::move(BeforeJobs.at(I)), std::move(AfterJobs.at(I)),
          RunLineNumber && Script.LlcCommands[I].Shell->expectsFailure(),
          Before, After);
  });

  TestComparison Result;
  for (auto [Index, Command] : llvm::enumerate(Commands)) {
    if (!Command.ToolError.empty())
      return llvm::createStringError(Command.ToolError);
    const unsigned RunLineNumber = GetRunLineNumber(Index);
    Result.FunctionCount += Command.FunctionCount;
    for (const std::string &Note : Command.Notes)
      Result.Notes.push_back(
          RunLineNumber
              ? formatv("RUN line {0}: {1}", RunLineNumber, Note).str()
              : Note);
    for (FunctionChange &Change : Command.Changes) {
      Change.Path = File.getPath();
      Change.RunLineNumber = RunLineNumber;
      Result.Changes.push_back(std::move(Change));
    }
  }
  return Result;
}

} // namespace mirls
