#include "mirlib/trace/PassPlan.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/trace/LoweringState.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

bool PassPlan::needsWholeModule() const {
  return llvm::any_of(Passes,
                      [](StringRef Pass) {
                        return hasPassRole(Pass, PassRole::MachineOutliner);
                      }) ||
         hasPassRole(Flags.getValue("passes"), PassRole::Outlining) ||
         (RunPipeline && (Flags.hasFlag("enable-machine-outliner") ||
                          Flags.isEnabled("enable-ipra")));
}

std::vector<LlcFlags> PassPlan::getLlcCommands() const {
  std::vector<LlcFlags> Commands;
  const bool FlagsSelectPasses = RunPipeline || Flags.hasFlag("passes");
  if (!Passes.empty() || !FlagsSelectPasses)
    Commands.emplace_back(Flags.dropPassFlags())
        .addFlag("run-pass", Passes.empty() ? "none" : llvm::join(Passes, ","));
  if (FlagsSelectPasses)
    Commands.push_back(Flags);
  return Commands;
}

std::string formatPassFlags(const LlcFlags &Flags) {
  LlcFlags PassFlags = Flags;
  const LlcFlags OtherFlags = Flags.dropPassFlags();
  llvm::erase_if(PassFlags.Entries, [&](const LlcFlags::Flag &Flag) {
    return OtherFlags.hasFlag(Flag.Name);
  });
  return llvm::join(PassFlags.getArguments(), " ");
}

void setSelectorFlags(LlcFlags &Flags, Selector Sel) {
  Flags.setFlag("global-isel", Sel == Selector::GlobalISel ? "1" : "0");
  Flags.setFlag("fast-isel", Sel == Selector::FastISel ? "1" : "0");
  // Abort on failure, so that SelectionDAG's fallback code is not shown as
  // GlobalISel's output.
  Flags.eraseFlag("global-isel-abort");
  if (Sel == Selector::GlobalISel)
    Flags.setFlag("global-isel-abort", "1");
  if (Sel != Selector::FastISel)
    Flags.eraseFlag("fast-isel-abort");
}

Selector getSelectorFromFlags(const LlcFlags &Flags) {
  if (Flags.isEnabled("fast-isel"))
    return Selector::FastISel;
  return Flags.isEnabled("global-isel") ? Selector::GlobalISel
                                        : Selector::SelectionDAG;
}

FunctionHandle selectInputFunction(const SourceFile &File,
                                   const FunctionHandle &Function,
                                   const Configuration &Config,
                                   const TraceRequest &Request) {
  const Section *MIRSection = File.findFunction(Function.Name);
  const bool NeedsMIRInput =
      !Request.Passes.empty() ||
      ((Request.isRunLine() || Request.StartsWithRunLinePasses) &&
       llvm::any_of(
           getLlcFlagNames(LlcFlagClass::SelectsFirstPass),
           [&](StringRef Flag) { return Config.Flags.hasFlag(Flag); }));
  return Function.isIR() && MIRSection && !Request.RequestedSelector &&
                 NeedsMIRInput
             ? FunctionHandle{MIRSection, nullptr, Function.Name}
             : Function;
}

static std::vector<std::string> getRunPassNames(const LlcFlags &Flags) {
  std::vector<std::string> Passes = Flags.getListValues("run-pass");
  llvm::erase(Passes, "none");
  return Passes;
}

namespace {

class PassPlanner {
public:
  PassPlanner(const SourceFile &File, ArrayRef<FunctionHandle> Functions,
              const Configuration &Config, const TraceRequest &Request)
      : File(File), Functions(Functions), RunLineFlags(Config.Flags),
        HasRunLine(Config.Command), Request(Request) {}

  llvm::Expected<PassPlan> createPlan(const AnalysisContext &Ctx);
  llvm::Expected<std::vector<Stage>>
  getRemainingStages(const AnalysisContext &Ctx);

private:
  bool isInputIR() const { return Functions.front().isIR(); }
  llvm::Error loadPipeline(const AnalysisContext &Ctx);
  LlcFlags getFlagsForTargetStage() const;
  std::optional<size_t> findRunLineStart() const;
  StringRef findResumeFlag() const;
  llvm::Expected<size_t> computeMIRStartIndex();
  std::optional<size_t> findLastPassOfStage(Stage TargetStage) const;
  llvm::Error setPassRange(Stage TargetStage);
  std::vector<std::string> listRunLinePasses() const;

  const SourceFile &File;
  ArrayRef<FunctionHandle> Functions;
  const LlcFlags &RunLineFlags;
  const bool HasRunLine;
  const TraceRequest &Request;
  PassPlan Plan;
  std::shared_ptr<const DefaultPipeline> Pipeline;
};

} // namespace

llvm::Error PassPlanner::loadPipeline(const AnalysisContext &Ctx) {
  if (llvm::Error Err =
          getDefaultPipeline(File, {Plan.Flags}, Ctx).moveInto(Pipeline))
    return Err;
  // The COPYs that replace PHIs have no debug location, and their origin cannot
  // be recovered after coalescing, so take a snapshot after PHI elimination.
  for (const PassName &Pass : Pipeline->Passes)
    if (getStageForPass(Pass) || hasPassRole(Pass, PassRole::PHIElimination) ||
        (hasPassRole(Pass, PassRole::MachineOutliner) &&
         Plan.Flags.hasFlag("enable-machine-outliner")))
      Plan.SnapshotPasses.push_back(Pass.Name);
  return llvm::Error::success();
}

LlcFlags PassPlanner::getFlagsForTargetStage() const {
  LlcFlags Flags = RunLineFlags.dropPassFlags();
  Flags.eraseFlag("filetype");
  const bool NeedsGlobalISel =
      isInputIR()
          ? Request.TargetStage && *Request.TargetStage < Stage::Selected
          : llvm::any_of(
                Functions,
                [](const FunctionHandle &Function) {
                  return isGenericFunction(*Function.SourceSection->Doc);
                });
  if (Request.RequestedSelector || NeedsGlobalISel)
    setSelectorFlags(Flags,
                     Request.RequestedSelector.value_or(Selector::GlobalISel));
  return Flags;
}

/// Returns the pipeline index of the first pass that the RUN line runs.
std::optional<size_t> PassPlanner::findRunLineStart() const {
  for (StringRef Flag : getLlcFlagNames(LlcFlagClass::SelectsFirstPass)) {
    StringRef Pass = RunLineFlags.getValue(Flag).split(',').first;
    if (Flag == "run-pass" && !RunLineFlags.getListValues(Flag).empty())
      return Pipeline->findPass(RunLineFlags.getListValues(Flag).front());
    if (!Pass.empty())
      if (std::optional<size_t> Index = Pipeline->findPass(Pass))
        return *Index + (Flag == "start-after");
  }
  return std::nullopt;
}

/// Returns the name of the -start flag with which the RUN line resumes the
/// pipeline on MIR and runs it to its end, or an empty string. That flag is
/// more precise than the function's LoweringState.
StringRef PassPlanner::findResumeFlag() const {
  const auto ISelPass =
      llvm::find_if(Pipeline->Passes, [](const PassName &Pass) {
        return isIRToMIRPass(Pass.Name);
      });
  if (isInputIR() || RunLineFlags.hasFlag("stop-before") ||
      RunLineFlags.hasFlag("stop-after") ||
      findRunLineStart() <= size_t(ISelPass - Pipeline->Passes.begin()))
    return "";
  return RunLineFlags.hasFlag("start-before")  ? "start-before"
         : RunLineFlags.hasFlag("start-after") ? "start-after"
                                               : "";
}

llvm::Expected<size_t> PassPlanner::computeMIRStartIndex() {
  const std::vector<PassName> &PipelinePasses = Pipeline->Passes;
  std::optional<size_t> ResumeIndex = findRunLineStart();
  if (!findResumeFlag().empty())
    return *ResumeIndex;
  const StringRef FirstPass =
      ResumeIndex && *ResumeIndex < PipelinePasses.size()
          ? StringRef(PipelinePasses[*ResumeIndex].Name)
          : StringRef();
  LoweringState State = LoweringState::FrameLowered;
  for (const FunctionHandle &Function : Functions)
    State = std::min(State, inferLoweringState(*Function.SourceSection->Doc,
                                               FirstPass, *Pipeline));
  for (const std::string &Pass : Plan.Passes) {
    State = getStateAfterPass(State, Pass, *Pipeline);
    if (std::optional<size_t> Index =
            Pipeline->findPass(Pass, ResumeIndex.value_or(0)))
      ResumeIndex = *Index + 1;
  }

  const std::optional<size_t> StartIndex = findStartPass(State, *Pipeline);
  if (!StartIndex)
    return llvm::createStringError(
        formatv("cannot find the start pass for '{0}' in this target's "
                "pipeline; specify the passes with --run-pass",
                Functions.front().Name));
  if (State != LoweringState::FrameLowered || ResumeIndex <= StartIndex)
    return *StartIndex;
  // Late passes cannot run twice: ARM's would nest IT blocks. Pseudo-expansion
  // passes can, and must, because the input of a late pass's test may contain
  // pseudos.
  for (const PassName &SkippedPass :
       ArrayRef(PipelinePasses).slice(*StartIndex, *ResumeIndex - *StartIndex))
    if (getStageForPass(SkippedPass) == Stage::Expanded &&
        !llvm::is_contained(Plan.Passes, SkippedPass.Name))
      Plan.Passes.push_back(SkippedPass.Name);
  return *ResumeIndex;
}

std::optional<size_t>
PassPlanner::findLastPassOfStage(Stage TargetStage) const {
  // GlobalISel, if the RUN line enables it, may fall back to SelectionDAG.
  if (TargetStage == Stage::Selected && isInputIR() &&
      !Request.RequestedSelector)
    return Pipeline->findPass(PassRole::FinalizeISel);
  for (size_t I = Pipeline->Passes.size(); I-- > 0;)
    if (getStageForPass(Pipeline->Passes[I]) == TargetStage)
      return I;
  return TargetStage == Stage::Selected
             ? Pipeline->findPass(PassRole::FinalizeISel)
             : std::nullopt;
}

llvm::Error PassPlanner::setPassRange(Stage TargetStage) {
  size_t StartIndex = 0;
  if (!isInputIR())
    if (llvm::Error Err = computeMIRStartIndex().moveInto(StartIndex))
      return Err;
  const std::optional<size_t> StopIndex = findLastPassOfStage(TargetStage);
  if (TargetStage != Stage::Asm && !StopIndex &&
      (isInputIR() || TargetStage > Stage::Selected))
    return llvm::createStringError(
        formatv("{0} has no stage '{1}'",
                Request.RequestedSelector ? getTitle(*Request.RequestedSelector)
                                          : "this pipeline",
                getName(TargetStage)));

  Plan.RunPipeline = TargetStage == Stage::Asm || StopIndex >= StartIndex;
  if (!Plan.RunPipeline) {
    if (TargetStage != Stage::Expanded)
      Plan.Passes.resize(Plan.NumRunLinePasses);
    return llvm::Error::success();
  }
  // An unregistered pass has no name for -start-before.
  const std::vector<PassName> &PipelinePasses = Pipeline->Passes;
  if (const StringRef Flag = findResumeFlag(); !Flag.empty())
    Plan.Flags.addFlag(Flag.str(), RunLineFlags.getValue(Flag).str());
  else if (StartIndex > 0 && StartIndex < PipelinePasses.size() &&
           !PipelinePasses[StartIndex].Name.empty() &&
           !getStageForPass(PipelinePasses[StartIndex - 1]))
    Plan.Flags.addFlag("start-before",
                       Pipeline->formatPassArgument(StartIndex));
  else if (StartIndex > 0)
    Plan.Flags.addFlag("start-after",
                       Pipeline->formatPassArgument(StartIndex - 1));
  if (StopIndex)
    Plan.Flags.addFlag("stop-after", Pipeline->formatPassArgument(*StopIndex));
  return llvm::Error::success();
}

std::vector<std::string> PassPlanner::listRunLinePasses() const {
  std::vector<std::string> Names = getRunPassNames(RunLineFlags);
  if (!HasRunLine || RunLineFlags.hasFlag("run-pass") ||
      RunLineFlags.hasFlag("passes"))
    return Names;
  const size_t StartIndex = findRunLineStart().value_or(0);
  size_t EndIndex = Pipeline->Passes.size();
  for (StringRef Flag : {"stop-before", "stop-after"})
    if (std::optional<size_t> StopIndex = Pipeline->findPass(
            RunLineFlags.getValue(Flag).split(',').first, StartIndex))
      EndIndex = *StopIndex + (Flag == "stop-after");
  for (size_t I = StartIndex; I < EndIndex; ++I)
    Names.push_back(Pipeline->Passes[I].Name);
  // Pipeline->Passes omits the AsmPrinter, so an empty name represents it.
  if (!RunLineFlags.hasFlag("stop-before") &&
      !RunLineFlags.hasFlag("stop-after"))
    Names.emplace_back();
  return Names;
}

llvm::Expected<PassPlan> PassPlanner::createPlan(const AnalysisContext &Ctx) {
  Plan.CheckOutput = Request.CheckOutput;
  Plan.SnapshotEveryPass = Request.SnapshotEveryPass;
  Plan.IsForHover = Request.IsForHover;
  Plan.RequestedSelector = Request.RequestedSelector;
  Plan.ForceVerifier = Request.ForceVerifier;
  Plan.StackDepth = Request.StackDepth;
  const bool IsRunLine = Request.isRunLine() && HasRunLine;
  if (!Request.Passes.empty() ||
      (IsRunLine && RunLineFlags.hasFlag("run-pass"))) {
    Plan.Flags = RunLineFlags.dropPassFlags();
    Plan.Passes = IsRunLine ? getRunPassNames(RunLineFlags) : Request.Passes;
    Plan.NumRunLinePasses = Plan.Passes.size();
    // llc supports -run-pass only on the functions of a MIR file.
    if (isInputIR() && File.getLanguage() == Language::IR)
      Plan.RunLinePasses.emplace();
    return Plan;
  }
  if (IsRunLine && RunLineFlags.hasFlag("passes")) {
    Plan.Flags = RunLineFlags;
    return Plan;
  }

  const bool KeepsStartFlag = Request.StartsWithRunLinePasses && !isInputIR() &&
                              (RunLineFlags.hasFlag("start-before") ||
                               RunLineFlags.hasFlag("start-after"));
  Plan.Flags =
      IsRunLine || KeepsStartFlag ? RunLineFlags : getFlagsForTargetStage();
  if (llvm::Error Err = loadPipeline(Ctx))
    return Err;
  if (!IsRunLine && !isInputIR())
    Plan.RunLinePasses = listRunLinePasses();
  else if (Request.IsForHover && Request.RequestedSelector &&
           Request.RequestedSelector != getSelectorFromFlags(RunLineFlags))
    Plan.RunLinePasses.emplace();
  if (KeepsStartFlag) {
    Plan.Flags.eraseFlag("stop-before");
    Plan.Flags.eraseFlag("stop-after");
  }
  if (IsRunLine || KeepsStartFlag) {
    Plan.RunPipeline = true;
    return Plan;
  }

  if (Request.StartsWithRunLinePasses && !isInputIR())
    Plan.Passes = getRunPassNames(RunLineFlags);
  Plan.NumRunLinePasses = Plan.Passes.size();
  if (llvm::Error Err = setPassRange(Request.TargetStage.value_or(
          Request.RequestedSelector ? Stage::Selected : Stage::Asm)))
    return Err;
  return Plan;
}

llvm::Expected<std::vector<Stage>>
PassPlanner::getRemainingStages(const AnalysisContext &Ctx) {
  Plan.Flags = getFlagsForTargetStage();
  size_t StartIndex = 0;
  if (llvm::Error Err = loadPipeline(Ctx))
    return Err;
  if (!isInputIR())
    if (llvm::Error Err = computeMIRStartIndex().moveInto(StartIndex))
      return Err;
  std::vector<Stage> RemainingStages;
  for (Stage TargetStage : AllStages)
    if (TargetStage >= Stage::Expanded ||
        findLastPassOfStage(TargetStage) >= StartIndex)
      RemainingStages.push_back(TargetStage);
  return RemainingStages;
}

llvm::Expected<PassPlan> createPassPlan(const SourceFile &File,
                                        ArrayRef<FunctionHandle> Functions,
                                        const Configuration &Config,
                                        const TraceRequest &Request,
                                        const AnalysisContext &Ctx) {
  return PassPlanner(File, Functions, Config, Request).createPlan(Ctx);
}

llvm::Expected<std::vector<Stage>>
getRemainingStages(const SourceFile &File, const FunctionHandle &Function,
                   const Configuration &Config, std::optional<Selector> Sel,
                   const AnalysisContext &Ctx) {
  const TraceRequest Request{.RequestedSelector = Sel};
  return PassPlanner(File, Function, Config, Request).getRemainingStages(Ctx);
}

} // namespace mirls
