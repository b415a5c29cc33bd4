#include "mirlib/refactor/PassInputPlan.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/source/Excerpt.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/support/Spelling.h"
#include "mirlib/trace/LoweringState.h"
#include "mirlib/trace/PassPlan.h"
#include "llvm/Support/YAMLParser.h"

using llvm::createStringError;
using llvm::Expected;

namespace mirls {

LlcFlags getTargetFlags(const Configuration &Config) {
  LlcFlags Flags = getTraceFlags(Config.Flags.dropPassFlags());
  eraseLlcFlags(Flags, LlcFlagClass::MIRInputOutput);
  return Flags;
}

LlcFlags getReferenceFlags(LlcFlags PlanFlags, const Configuration &Config) {
  PlanFlags.addFlag("simplify-mir");
  if (Config.Flags.isEnabled("verify-machineinstrs"))
    PlanFlags.addFlag("verify-machineinstrs");
  return PlanFlags;
}

SourceFile::Ptr extractPassInput(const SourceFile &File,
                                 const FunctionHandle &Function) {
  if (Function.isIR()) {
    const Document Stub("name: \"" + llvm::yaml::escape(Function.Name) +
                        "\"\n");
    const std::string Slice = sliceIR(*Function.SourceSection->Doc, &Stub);
    return SourceFile::parse("input.ll", Slice.substr(Slice.find('\n')));
  }
  std::optional<Document> IR;
  if (File.getIRSection())
    IR.emplace(
        sliceIR(*File.getIRSection()->Doc, Function.SourceSection->Doc.get()));
  const Excerpt Input(File, IR ? &*IR : nullptr,
                      Excerpt::InputFunction{Function.SourceSection},
                      Excerpt::VerifyDuringParsing);
  return SourceFile::parse("input.mir", Input.getText());
}

/// Excludes instruction selectors, which read IR, and asm printers, which write
/// no MIR.
static bool isTestable(const PassName &Pass) {
  StringRef Name = Pass.Name;
  return Pass.IsMachinePass && !Name.empty() && !isIRToMIRPass(Name) &&
         !hasPassRole(Name, PassRole::AsmPrinter);
}

/// Returns the index of the first pass that accepts functions in \p
/// RequiredState.
static size_t findEarliestPassIndex(LoweringState RequiredState,
                                    const DefaultPipeline &Pipeline) {
  LoweringState CurrentState = Pipeline.findPass(PassRole::Legalizer)
                                   ? LoweringState::Generic
                                   : LoweringState::Selected;
  size_t Index = 0;
  for (; Index < Pipeline.Passes.size() && CurrentState < RequiredState;
       ++Index)
    CurrentState =
        getStateAfterPass(CurrentState, Pipeline.Passes[Index].Name, Pipeline);
  return Index;
}

/// Returns the index of the first pass that \p Flags runs, if they name one.
static std::optional<size_t>
findRunLineStartIndex(const LlcFlags &Flags, const DefaultPipeline &Pipeline) {
  for (StringRef Flag : getLlcFlagNames(LlcFlagClass::SelectsFirstPass))
    if (const std::vector<std::string> Passes = Flags.getListValues(Flag);
        !Passes.empty())
      if (std::optional<size_t> Index = Pipeline.findPass(Passes.front()))
        return *Index + (Flag == "start-after");
  return std::nullopt;
}

/// Plans to run \p Pass on the input as it is.
static PassInputPlan planSinglePass(StringRef Pass, const LlcFlags &Flags) {
  PassInputPlan Plan{Pass.str(), Flags, Flags};
  Plan.Flags.addFlag("run-pass", "none");
  Plan.OutputFlags.addFlag("run-pass", Pass.split(',').first.str());
  return Plan;
}

/// Plans to run the pipeline of \p Flags up to its pass \p Index.
static PassInputPlan planPipelinePrefix(size_t Index, const LlcFlags &Flags,
                                        const DefaultPipeline &Pipeline) {
  PassInputPlan Plan{Pipeline.formatPassArgument(Index), Flags, Flags,
                     Index ? Pipeline.formatPassArgument(Index - 1) : ""};
  Plan.Flags.addFlag("stop-before", Plan.Pass);
  Plan.OutputFlags.addFlag("stop-after", Plan.Pass);
  return Plan;
}

static std::vector<PassInputPlan> planFromMIR(const Document &Function,
                                              const LlcFlags &RunLineFlags,
                                              const LlcFlags &Flags,
                                              const DefaultPipeline &Pipeline) {
  const ArrayRef<PassName> Passes = Pipeline.Passes;
  const std::optional<size_t> RunLineStartIndex =
      findRunLineStartIndex(RunLineFlags, Pipeline);
  const LoweringState State =
      inferLoweringState(Function,
                         RunLineStartIndex && *RunLineStartIndex < Passes.size()
                             ? Passes[*RunLineStartIndex].Name
                             : "",
                         Pipeline);
  const size_t EarliestIndex = findEarliestPassIndex(State, Pipeline);
  size_t StartIndex =
      RunLineStartIndex >= EarliestIndex
          ? *RunLineStartIndex
          : findStartPass(State, Pipeline).value_or(Passes.size());
  while (StartIndex < Passes.size() && !isTestable(Passes[StartIndex]))
    ++StartIndex;

  std::vector<PassInputPlan> Plans;
  for (size_t Index = EarliestIndex; Index < Passes.size(); ++Index) {
    if (!isTestable(Passes[Index]))
      continue;
    if (Index <= StartIndex) {
      Plans.push_back(
          planSinglePass(Pipeline.formatPassArgument(Index), Flags));
      continue;
    }
    LlcFlags StartFlags = Flags;
    StartFlags.addFlag("start-before", Pipeline.formatPassArgument(StartIndex));
    Plans.push_back(planPipelinePrefix(Index, StartFlags, Pipeline));
  }
  return Plans;
}

static std::vector<PassInputPlan> planFromIR(const LlcFlags &Flags,
                                             const DefaultPipeline &Pipeline) {
  std::vector<PassInputPlan> Plans;
  for (auto [Index, Pass] : llvm::enumerate(Pipeline.Passes))
    if (isTestable(Pass))
      Plans.push_back(planPipelinePrefix(Index, Flags, Pipeline));
  return Plans;
}

/// Removes the plans for passes that the pipeline creates but llc does not
/// register: -run-pass and -stop-before cannot name them.
static std::vector<PassInputPlan>
filterRegisteredPasses(std::vector<PassInputPlan> Plans,
                       const AnalysisContext &Ctx) {
  if (!Ctx.LLVM->hasExactTables())
    return Plans;
  const auto RegisteredPasses = Ctx.LLVM->getNames(NameKind::Pass);
  llvm::erase_if(Plans, [&](const PassInputPlan &Plan) {
    return !llvm::binary_search(*RegisteredPasses,
                                StringRef(Plan.Pass).split(',').first);
  });
  return Plans;
}

Expected<std::vector<PassInputPlan>>
planPassInputs(const SourceFile &File, const FunctionHandle &Function,
               const Configuration &Config, const AnalysisContext &Ctx) {
  LlcFlags Flags = getTargetFlags(Config), GlobalISelFlags = Flags;
  setSelectorFlags(GlobalISelFlags, Selector::GlobalISel);
  if (!Function.isIR())
    setSelectorFlags(Flags, isGenericFunction(*Function.SourceSection->Doc)
                                ? Selector::GlobalISel
                                : Selector::SelectionDAG);
  auto Pipeline = getDefaultPipeline(File, {Flags}, Ctx);
  if (!Pipeline)
    return Pipeline.takeError();
  if (!Function.isIR())
    return filterRegisteredPasses(planFromMIR(*Function.SourceSection->Doc,
                                              Config.Flags, Flags, **Pipeline),
                                  Ctx);

  // From LLVM 23, AArch64's default pipeline has GlobalISel's passes, but they
  // run only on optnone functions.
  LlcFlags ActiveFlags = Flags;
  if (!Flags.isEnabled("global-isel") && Flags.getValue("O") != "0" &&
      (*Pipeline)->findPass(PassRole::IRTranslator))
    ActiveFlags.setFlag("global-isel", "0");
  const auto ActivePipeline =
      llvm::expectedToOptional(getDefaultPipeline(File, {ActiveFlags}, Ctx))
          .value_or(*Pipeline);
  auto IsActive = [&](const PassInputPlan &Plan) {
    return ActivePipeline->findPass(StringRef(Plan.Pass).split(',').first)
        .has_value();
  };

  std::vector<PassInputPlan> Plans;
  // Not every target has GlobalISel.
  if (auto GlobalISelPipeline = llvm::expectedToOptional(
          getDefaultPipeline(File, {GlobalISelFlags}, Ctx)))
    Plans = planFromIR(GlobalISelFlags, **GlobalISelPipeline);
  llvm::erase_if(Plans, IsActive);
  llvm::copy_if(planFromIR(Flags, **Pipeline), std::back_inserter(Plans),
                IsActive);
  return filterRegisteredPasses(std::move(Plans), Ctx);
}

Expected<PassInputPlan> planPassInput(const SourceFile &File,
                                      const FunctionHandle &Function,
                                      StringRef Pass,
                                      const Configuration &Config,
                                      const AnalysisContext &Ctx) {
  Expected<std::vector<PassInputPlan>> Plans =
      planPassInputs(File, Function, Config, Ctx);
  if (!Plans)
    return Plans.takeError();
  for (PassInputPlan &Plan : *Plans)
    if (Plan.Pass == Pass || StringRef(Plan.Pass).split(',').first == Pass)
      return std::move(Plan);

  const auto RegisteredPasses = Ctx.LLVM->getNames(NameKind::Pass);
  if (Ctx.LLVM->hasExactTables() &&
      !llvm::binary_search(*RegisteredPasses, Pass.split(',').first))
    return createStringError("unknown pass '" + Pass + "'" +
                             formatSpellingHint(Pass, *RegisteredPasses));
  LlcFlags Flags = getTargetFlags(Config);
  setSelectorFlags(Flags, Selector::GlobalISel);
  auto FullPipeline =
      llvm::expectedToOptional(getDefaultPipeline(File, {Flags}, Ctx));
  if (Function.isIR() || Pass.contains(',') ||
      (FullPipeline && (*FullPipeline)->findPass(Pass)))
    return createStringError(
        formatv("'{0}' is not a machine pass that can still run on {1}() in "
                "this pipeline; see --list-passes",
                Pass, Function.Name));
  return planSinglePass(Pass, getTargetFlags(Config));
}

} // namespace mirls
