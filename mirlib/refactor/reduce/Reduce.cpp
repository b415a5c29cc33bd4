#include "mirlib/refactor/reduce/Reduce.h"
#include "mirlib/refactor/MinimalIR.h"
#include "mirlib/refactor/reduce/FailureSearch.h"
#include "mirlib/refactor/reduce/Phases.h"
#include "mirlib/test/TestRunner.h"
#include "llvm/Support/Regex.h"

namespace mirls {

/// Returns the flags to search for a failure with, in order: those of each RUN
/// line, and then the same with the verifier.
static llvm::Expected<std::vector<LlcFlags>>
listSearchFlags(const SourceFile &File, const ReduceOptions &Options,
                const Overrides &UserOverrides) {
  std::vector<LlcFlags> FlagSets;
  if (Options.Flags) {
    FlagSets = {*Options.Flags};
  } else {
    auto Configs = getConfigurations(File, UserOverrides);
    if (!Configs)
      return Configs.takeError();
    if (Configs->empty())
      return llvm::createStringError(NoTargetMessage);
    for (Configuration &Config : *Configs)
      FlagSets.push_back(std::move(Config.Flags));
  }
  for (LlcFlags Flags : std::vector(FlagSets))
    if (!Flags.hasFlag("verify-machineinstrs")) {
      Flags.addFlag("verify-machineinstrs");
      FlagSets.push_back(std::move(Flags));
    }
  return FlagSets;
}

static void listOtherFailures(const FailureSearch &Search,
                              std::vector<std::string> &Notes) {
  if (Search.Failures.size() < 2)
    return;
  Notes.push_back(formatv("llc has {0}{1} distinct failures; select another "
                          "with --function or --match",
                          Search.IsIncomplete ? "at least " : "",
                          Search.Failures.size()));
  for (const LlcFailure &Failure : Search.Failures) {
    const bool IsSelected = Search.Goal.Failure &&
                            Failure.Signature == Search.Goal.Failure->Signature;
    std::string Note = IsSelected ? "reduced: " : "also: ";
    if (!Failure.Function.empty())
      Note += Failure.Function + "(): ";
    if (!Failure.PassTitle.empty())
      Note += Failure.PassTitle + ": ";
    Notes.push_back(Note + Failure.Description);
  }
}

static void reduceFunctionList(Reducer &R) {
  auto SelectKeptNames = [&](TargetSelector &Selector) {
    std::vector<std::string> Names;
    for (std::string &Name : R.getBest().getFunctionNames())
      if (Name == R.getGoal().Function || !Selector.selectNext())
        Names.push_back(std::move(Name));
    return Names;
  };
  R.runDeltaPass(
      [&] {
        TargetSelector Counter = TargetSelector::createEmpty();
        SelectKeptNames(Counter);
        return Counter.VisitedCount;
      },
      [&](TargetSelector Selector) {
        return R.getBest().keepFunctions(SelectKeptNames(Selector));
      });
}

/// With the verifier, a candidate that is invalid before the failing pass fails
/// differently.
static Candidate enableVerifier(Candidate Input) {
  if (!Input.Flags.hasFlag("verify-machineinstrs"))
    Input.Flags.addFlag("verify-machineinstrs");
  return Input;
}

static llvm::Error runPhases(Reducer &R, std::optional<Language> OutputLanguage,
                             std::vector<std::string> &Notes) {
  R.beginPhase("functions");
  if (const std::string &Function = R.getGoal().Function;
      Function.empty() ||
      !R.tryCandidate(enableVerifier(R.getBest().keepFunctions(Function)))) {
    reduceFunctionList(R);
    R.tryCandidate(enableVerifier(R.getBest()));
  }
  if (!R.getBest().isMIR())
    if (const std::string Error = reduceIRModule(R);
        !Error.empty() && !R.isStopped())
      Notes.push_back("the IR's instructions are not reduced, because the "
                      "embedded LLVM cannot read it: " +
                      StringRef(Error).split('\n').first.str());
  if (OutputLanguage != Language::IR) {
    const std::string Reason = startBeforeFailingPass(R);
    if (!R.getBest().isMIR() && !R.isStopped()) {
      if (OutputLanguage == Language::MIR)
        return llvm::createStringError("cannot emit MIR: " + Reason);
      Notes.push_back("the test is IR: " + Reason);
    }
  }
  if (R.getBest().isMIR() && !R.isStopped())
    reduceMIRFile(R);
  reduceLlcFlags(R);
  return llvm::Error::success();
}

static llvm::Expected<std::string> formatReproducer(const Reducer &R,
                                                    StringRef OutputPattern) {
  const Candidate &Input = R.getBest();
  const LlcResult &Result = R.getBestResult();
  llvm::Expected<std::string> Command = formatLlcCommand(Input.Flags);
  if (!Command)
    return Command.takeError();
  // The goal's patterns have the register numbers of the original input.
  LlcFailure Failure;
  for (LlcFailure &Other : parseLlcFailures(Result))
    if (Other.isSameAs(*R.getGoal().Failure))
      Failure = std::move(Other);
  // FileCheck ends a regular expression at the first `}}`.
  if (!OutputPattern.empty())
    Failure.CheckPatterns = {OutputPattern.ends_with("}")
                                 ? "{{(" + OutputPattern.str() + ")}}"
                                 : "{{" + OutputPattern.str() + "}}"};

  const std::string Marker = Input.isMIR() ? "# " : "; ";
  std::string Text;
  if (Failure.RequiresAssertions)
    Text += Marker + "REQUIRES: asserts\n";
  Text += formatv("{0}RUN: {1}{2} %s -o {3} 2>&1 | FileCheck %s\n\n", Marker,
                  hasCrashed(Result)   ? "not --crash "
                  : Result.isSuccess() ? ""
                                       : "not ",
                  *Command, Result.isSuccess() ? "-" : "/dev/null");
  for (const std::string &Pattern : Failure.CheckPatterns)
    Text += formatv("{0}CHECK: {1}\n", Marker, Pattern);
  return Text + "\n" + removePrinterArtifacts(Input.File->getText());
}

/// Runs \p Test. The notes say if mirls cannot, or if it fails.
static llvm::Error validateReproducer(GeneratedTest &Test,
                                      const AnalysisContext &Ctx) {
  llvm::Expected<TestResult> Result = runTest(*Test.parse(), Ctx);
  if (!Result && Ctx.isCancelled())
    consumeError(Result.takeError());
  else if (!Result)
    return Result.takeError();
  else if (Result->isFailure())
    Test.Notes.push_back(
        "the test does not pass, perhaps because the failure is not "
        "deterministic: " +
        (Result->Failures.empty() ? Result->Reason
                                  : Result->Failures.front().Message));
  return llvm::Error::success();
}

static llvm::Expected<GeneratedTest>
reduceSelectedFailure(FailureSearch Search, const ReduceOptions &Options,
                      const AnalysisContext &Ctx) {
  GeneratedTest Test;
  listOtherFailures(Search, Test.Notes);
  if (llvm::Error Err = formatLlcCommand(Search.Input->Flags).takeError())
    return Err;
  Reducer R(std::move(*Search.Input), std::move(Search.InputResult),
            std::move(Search.Goal), Ctx, Options.OnProgress);
  if (llvm::Error Err = runPhases(R, Options.OutputLanguage, Test.Notes))
    return Err;
  if (!Ctx.isCancelled() && !R.getToolError().empty())
    return llvm::createStringError(R.getToolError());
  Test.Lang = R.getBest().File->getLanguage();
  if (llvm::Error Err =
          formatReproducer(R, Options.OutputPattern).moveInto(Test.Text))
    return Err;
  if (Ctx.isCancelled())
    Test.Notes.emplace_back("interrupted; the test is not fully reduced");
  else if (llvm::Error Err = validateReproducer(Test, Ctx))
    return Err;
  return Test;
}

llvm::Expected<std::optional<GeneratedTest>>
reduceFailure(const SourceFile &File, const ReduceOptions &Options,
              const AnalysisContext &Ctx) {
  if (File.getLanguage() == Language::MIR &&
      Options.OutputLanguage == Language::IR)
    return llvm::createStringError("cannot emit IR: the input is MIR");
  const llvm::Regex Pattern(Options.OutputPattern, llvm::Regex::Newline);
  const bool HasPattern = !Options.OutputPattern.empty();
  if (std::string Error; HasPattern && !Pattern.isValid(Error))
    return llvm::createStringError("invalid output pattern: " + Error);
  if (llvm::any_of(Options.OutputPattern, isLineBreak))
    return llvm::createStringError("the output pattern has a line break");
  auto FlagSets = listSearchFlags(File, Options, Ctx.UserOverrides);
  if (!FlagSets)
    return FlagSets.takeError();

  // From here on, the overrides are part of each candidate's flags.
  AnalysisContext CtxWithoutOverrides = Ctx;
  CtxWithoutOverrides.UserOverrides = {};
  for (const LlcFlags &Flags : *FlagSets) {
    const Candidate Input = Candidate::createFromSource(File, Flags);
    auto SearchIn = [&](const Candidate &Module) {
      return searchFailures(Module, Options.Function,
                            HasPattern ? &Pattern : nullptr,
                            CtxWithoutOverrides);
    };
    // An error may not name its function, so the function alone comes first.
    std::optional<FailureSearch> Search;
    if (!Options.Function.empty())
      Search = llvm::expectedToOptional(
          SearchIn(Input.keepFunctions(Options.Function)));
    if (!Search || !Search->Input) {
      const bool CompilesAlone = Search.has_value();
      llvm::Expected<FailureSearch> ModuleSearch = SearchIn(Input);
      if (!ModuleSearch && !Ctx.isCancelled())
        return ModuleSearch.takeError();
      Search = llvm::expectedToOptional(std::move(ModuleSearch));
      if (CompilesAlone && Search && Search->Input &&
          (!Search->Goal.Failure || Search->Goal.Failure->Function.empty()))
        continue;
    }
    if (Search && Search->Input)
      return reduceSelectedFailure(std::move(*Search), Options,
                                   CtxWithoutOverrides);
    if (Ctx.isCancelled())
      return llvm::createStringError("interrupted before llc failed");
  }
  return std::nullopt;
}

} // namespace mirls
