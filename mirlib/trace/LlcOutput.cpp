#include "mirlib/trace/LlcOutput.h"
#include "mirlib/source/Excerpt.h"
#include "mirlib/source/FunctionStubs.h"
#include "mirlib/support/Diff.h"
#include "mirlib/trace/Tracer.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

static LlcJob createLlcJob(const SourceFile &File,
                           ArrayRef<FunctionHandle> Functions,
                           bool IsWholeFile) {
  const bool IsIR = File.getLanguage() == Language::IR;
  if (!Functions.empty() && Functions.front().isIR() && !IsIR &&
      !File.getFunctions().empty())
    return {.InputName = "<ir>",
            .Input = createTraceJob(File, Functions, {}).Text};
  if (!IsWholeFile && !Functions.front().isIR()) {
    std::string Text = Excerpt(File, *Functions.front().SourceSection,
                               Excerpt::VerifyDuringParsing)
                           .getText();
    Text +=
        createMissingFunctionStubs(*SourceFile::parse(File.getPath(), Text));
    return {.InputName = File.getPath(), .Input = std::move(Text)};
  }
  std::string Text = File.getText();
  if (IsIR && StringRef(Text).starts_with(ByteOrderMark))
    Text.erase(0, ByteOrderMark.size());
  return {.InputName = File.getPath(), .Input = std::move(Text)};
}

/// Returns the first InvalidConfiguration error in \p Expansions. llc itself
/// silently uses SelectionDAG if the target has no FastISel.
static llvm::Error getConfigurationError(ArrayRef<Expansion> Expansions) {
  for (const Expansion &Exp : Expansions)
    if (const std::optional<TraceError> &FatalError = Exp.Trace->FatalError;
        FatalError && FatalError->Kind == TraceError::InvalidConfiguration)
      return llvm::createStringError(FatalError->Message);
  return llvm::Error::success();
}

static llvm::Expected<std::vector<LlcFlags>>
planLlcCommands(const SourceFile &File, ArrayRef<FunctionHandle> Functions,
                const Configuration &Config, const TraceRequest &Request,
                const AnalysisContext &Ctx) {
  if (Request.isRunLine() && Config.Command)
    return std::vector{Config.Flags};
  if (Functions.empty())
    return llvm::createStringError("the file has no function");
  if (Request.RequestedSelector == Selector::FastISel)
    if (llvm::Error Err = getConfigurationError(expandFunctions(
            File, Functions, Config,
            {.RequestedSelector = Request.RequestedSelector}, Ctx)))
      return Err;
  llvm::Expected<PassPlan> Plan =
      createPassPlan(File, Functions, Config, Request, Ctx);
  if (!Plan)
    return Plan.takeError();
  return Plan->getLlcCommands();
}

static LlcResult runCommands(const SourceFile &File, LlcJob Job,
                             ArrayRef<LlcFlags> Commands,
                             const Configuration &Config,
                             const AnalysisContext &Ctx) {
  const bool IsMIR =
      File.getLanguage() == Language::MIR && Job.InputName == File.getPath();
  // llc's output contains the input name, so use the same name as the RUN line.
  if (Config.Command && Config.Command->ReadsTestFile &&
      (Config.Command->Inputs.empty() || Config.Command->Inputs.front() == "-"))
    Job.InputName = "-";
  LlcResult Result;
  for (const LlcFlags &Flags : Commands) {
    Job.Flags = Flags;
    if (!StringRef(Job.InputName).ends_with(".mir"))
      Job.Flags.setFlag("x", IsMIR ? "mir" : "ir");
    Result = Ctx.LLVM->runLlcJob(Job);
    if (!Result.isSuccess())
      break;
    Job.Input = Result.Stdout;
  }
  return Result;
}

/// Returns \p Output, which is MIR or assembly, without the functions of \p
/// File other than \p KeptName.
static std::string removeOtherFunctions(StringRef Output,
                                        const SourceFile &File,
                                        StringRef KeptName) {
  llvm::StringSet<> OtherNames;
  for (const auto &Functions :
       {getFunctionHandles(File), getIRFunctionHandles(File)})
    for (const FunctionHandle &Function : Functions)
      OtherNames.insert(Function.Name);
  OtherNames.erase(KeptName);

  std::string Result;
  if (Output.starts_with("---")) {
    const SourceFile::Ptr OutputFile = SourceFile::parse("out.mir", Output);
    for (const Section &S : OutputFile->getSections())
      if (!S->isFunction() || !OtherNames.contains(S->getName()))
        Result += S->getText();
    return Result;
  }
  bool IsInOtherFunction = false;
  for (StringRef Line : splitLines(Output)) {
    IsInOtherFunction |=
        OtherNames.contains(Line.split(" -- Begin function ").second.trim());
    if (!IsInOtherFunction)
      Result += Line;
    IsInOtherFunction &= !Line.contains(" -- End function");
  }
  return Result;
}

llvm::Expected<LlcResult>
getLlcOutput(const SourceFile &File, ArrayRef<FunctionHandle> Functions,
             bool IsWholeFile, const Configuration &Config,
             const TraceRequest &Request, const AnalysisContext &Ctx) {
  for (const FunctionHandle &Function : Functions)
    if (hasUnterminatedComment(Function))
      return LlcResult{.ExitCode = 1,
                       .Stderr = formatv("unterminated /* comment in {0}()\n",
                                         Function.Name)};
  llvm::Expected<std::vector<LlcFlags>> Commands =
      planLlcCommands(File, Functions, Config, Request, Ctx);
  if (!Commands)
    return Commands.takeError();

  // Labels are numbered across the module, so compile the whole file first. Use
  // an excerpt only if that fails, since another function may be the cause.
  const bool IsOneMachineFunction = !IsWholeFile && !Functions.front().isIR();
  LlcResult Result{.ExitCode = 1};
  if (!IsOneMachineFunction ||
      llvm::none_of(getFunctionHandles(File), hasUnterminatedComment))
    Result =
        runCommands(File, createLlcJob(File, Functions, /*IsWholeFile=*/true),
                    *Commands, Config, Ctx);
  if (IsOneMachineFunction) {
    if (!Result.isSuccess())
      Result = runCommands(File,
                           createLlcJob(File, Functions, /*IsWholeFile=*/false),
                           *Commands, Config, Ctx);
    Result.Stdout =
        removeOtherFunctions(Result.Stdout, File, Functions.front().Name);
  }
  // Check for an unknown flag or pass only after a failure, because the check
  // runs another job.
  if (!Result.isSuccess() && !Functions.empty())
    if (llvm::Error Err = getConfigurationError(
            expandFunction(File, Functions.front(), Config, Request, Ctx)))
      return Err;
  return Result;
}

} // namespace mirls
