// Chooses the transformations of the IR, which a worker applies.

#include "mirlib/refactor/MinimalIR.h"
#include "mirlib/refactor/SubtargetAttributes.h"
#include "mirlib/refactor/reduce/Phases.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

namespace {

using IRSteps = std::vector<TransformIRJob::Step>;

class IRReducer {
public:
  explicit IRReducer(Reducer &R) : R(R) {}

  std::string reduceModule();
  void moveSubtargetToFlags();
  void reduceSection();

private:
  TransformIRResult runSteps(IRSteps Steps) const;
  /// Returns the facts about the best candidate.
  const TransformIRResult &analyzeBest();
  size_t countTargets(IRTransform Kind);
  Reducer::Generator createGenerator(IRSteps Steps) const;
  void runDeltaPass(IRTransform Kind, bool MustEraseInstructions = false);
  void runAllOrEach(ArrayRef<IRTransform> Kinds);
  void sliceAtFailingInstruction();
  void reduceBodies();

  Reducer &R;
  SourceFile::Ptr AnalyzedFile;
  TransformIRResult Analysis;
};

} // namespace

/// The transformations that keep all instructions.
constexpr IRTransform AnnotationTransforms[] = {
    IRTransform::DebugInfo, IRTransform::Metadata, IRTransform::Globals,
    IRTransform::Attributes, IRTransform::Flags};

static IRSteps selectAllTargets(ArrayRef<IRTransform> Kinds) {
  IRSteps Steps;
  for (const IRTransform Kind : Kinds)
    Steps.push_back({Kind});
  return Steps;
}

TransformIRResult IRReducer::runSteps(IRSteps Steps) const {
  const Candidate &Input = R.getBest();
  const Section *IR = Input.File->getIRSection();
  if (!IR)
    return {.Error = "the file has no IR"};
  TransformIRJob Job{.Text = (*IR)->getYaml().RawValue.str(),
                     .Triple = Input.Flags.getValue("mtriple").str(),
                     .Steps = std::move(Steps)};
  if (!R.getGoal().Function.empty())
    Job.KeptFunctions = {R.getGoal().Function};
  if (Input.isMIR()) {
    Job.KeptFunctions = Input.getFunctionNames();
    Job.MIRReferences.emplace();
    for (const Section &Function : Input.File->getFunctions())
      for (const Symbol &S : Function->getIndex().getSymbols())
        if (S.Kind == SymbolKind::Global)
          Job.MIRReferences->push_back(S.Name.str());
  }
  return R.getContext().LLVM->runTransformIRJob(Job);
}

const TransformIRResult &IRReducer::analyzeBest() {
  if (std::exchange(AnalyzedFile, R.getBest().File) != R.getBest().File)
    Analysis = runSteps({});
  return Analysis;
}

size_t IRReducer::countTargets(IRTransform Kind) {
  const size_t Index = std::to_underlying(Kind);
  const ArrayRef<uint32_t> Counts = analyzeBest().TargetCounts;
  return Index < Counts.size() ? Counts[Index] : 0;
}

Reducer::Generator IRReducer::createGenerator(IRSteps Steps) const {
  return [this, Steps = std::move(Steps)]() -> std::optional<Candidate> {
    const TransformIRResult Result = runSteps(Steps);
    if (!Result.Error.empty())
      return std::nullopt;
    return R.getBest().replaceIR(removePrinterArtifacts(Result.Text));
  };
}

void IRReducer::runDeltaPass(IRTransform Kind, bool MustEraseInstructions) {
  R.runDeltaPass(
      [&] { return countTargets(Kind); },
      [&](TargetSelector Selector) {
        std::optional<Candidate> Result = createGenerator({{Kind, Selector}})();
        if (Result && MustEraseInstructions &&
            Result->countInstructions() >= R.getBest().countInstructions())
          Result.reset();
        return Result;
      });
}

/// Tries all of \p Kinds at once, which usually succeeds, and otherwise runs a
/// delta pass of each.
void IRReducer::runAllOrEach(ArrayRef<IRTransform> Kinds) {
  if (llvm::any_of(Kinds,
                   [&](IRTransform Kind) { return countTargets(Kind); }) &&
      !R.acceptFirst(createGenerator(selectAllTargets(Kinds))))
    for (const IRTransform Kind : Kinds)
      runDeltaPass(Kind);
}

void IRReducer::moveSubtargetToFlags() {
  const TransformIRResult Subtarget = analyzeBest();
  if ((Subtarget.CPU.empty() && Subtarget.Features.empty()) ||
      !isSafeInRunLine(Subtarget.CPU + Subtarget.Features))
    return;
  const LlcFlags UserFlags = R.getBest().Flags;
  // clang lists hundreds of disabled features for some targets.
  auto CreateGenerator = [&](bool KeepsDisabledFeatures) {
    return [&, KeepsDisabledFeatures] {
      std::optional<Candidate> Result =
          createGenerator({{IRTransform::SubtargetAttributes}})();
      if (!Result)
        return Result;
      // As in llc, the attribute overrides -mcpu, and -mattr extends it.
      if (!Subtarget.CPU.empty())
        Result->Flags.setFlag("mcpu", Subtarget.CPU);
      std::vector<std::string> Features;
      for (StringRef Feature : llvm::split(Subtarget.Features, ','))
        if (Feature.starts_with("+") ||
            (KeepsDisabledFeatures && !Feature.empty()))
          Features.push_back(Feature.str());
      // In MIR that llc printed, the attribute repeats -mattr.
      for (const std::string &Feature : UserFlags.getListValues("mattr")) {
        llvm::erase(Features, Feature);
        Features.push_back(Feature);
      }
      if (!Features.empty())
        Result->Flags.setFlag("mattr", llvm::join(Features, ","));
      return Result;
    };
  };
  const std::optional<LlcFailure> &Failure = R.getGoal().Failure;
  // Machine instructions need their features, but the verifier does not check.
  if (R.acceptFirst({CreateGenerator(false), CreateGenerator(true)}))
    reduceSubtargetFlags(R, UserFlags,
                         R.getBest().isMIR() ||
                             (Failure && Failure->IsSelectionFailure));
}

void IRReducer::sliceAtFailingInstruction() {
  const std::optional<uint32_t> Index = R.findFailingInstruction();
  if (!Index)
    return;
  using enum IRTransform;
  // Index 0 is the `define`.
  if (*Index == 0) {
    R.acceptFirst(createGenerator({{EraseInstructions}, {Flatten}}));
    return;
  }
  const auto Selector = TargetSelector::createSingle(*Index - 1);
  std::vector<Reducer::Generator> Generators = {
      createGenerator({{KeepInstructions, Selector},
                       {Flatten},
                       {ReturnValues},
                       {UnusedArguments}})};
  for (const IRTransform Kind : {KeepInstructions, KeepSlice}) {
    Generators.push_back(
        createGenerator({{Kind, Selector}, {Flatten}, {UnusedArguments}}));
    Generators.push_back(createGenerator({{Kind, Selector}}));
  }
  R.acceptFirst(Generators);
}

void IRReducer::reduceBodies() {
  using enum IRTransform;
  R.beginPhase("IR instructions");
  runDeltaPass(Flatten);
  runDeltaPass(ExtractInstructions, /*MustEraseInstructions=*/true);
  R.beginPhase("IR blocks");
  for (const IRTransform Kind :
       {Flatten, EarlyReturns, FirstSuccessors, LastSuccessors})
    runDeltaPass(Kind);
  runDeltaPass(SimplifyCFG, /*MustEraseInstructions=*/true);
  R.beginPhase("IR operands");
  for (const IRTransform Kind :
       {EraseInstructions, ReturnValues, ForwardOperands, ReturnTypes,
        GlobalOperands, UnusedArguments})
    runDeltaPass(Kind);
}

std::string IRReducer::reduceModule() {
  using enum IRTransform;
  R.beginPhase("IR annotations");
  if (!analyzeBest().Error.empty())
    return analyzeBest().Error;
  // An older llc cannot read some of the attributes that the linked LLVM
  // prints, so the first candidates have none.
  R.acceptFirst({createGenerator(selectAllTargets(AnnotationTransforms)),
                 createGenerator({{DebugInfo}, {Metadata}, {Attributes}}),
                 createGenerator({{DebugInfo}, {Metadata}}),
                 createGenerator({{DebugInfo}}), createGenerator({})});
  runDeltaPass(FunctionBodies);
  sliceAtFailingInstruction();
  moveSubtargetToFlags();
  // The failing instruction and a return.
  R.runToFixedPoint(2, [&] {
    reduceBodies();
    R.beginPhase("IR annotations");
    runAllOrEach(AnnotationTransforms);
    runDeltaPass(FunctionBodies);
    moveSubtargetToFlags();
  });
  return "";
}

void IRReducer::reduceSection() {
  using enum IRTransform;
  runDeltaPass(FunctionBodies);
  runAllOrEach({EmptyBodies, UnusedArguments, ReturnTypes, DebugInfo, Metadata,
                Globals, Attributes, Flags});
  runDeltaPass(EraseInstructions);
}

std::string reduceIRModule(Reducer &R) { return IRReducer(R).reduceModule(); }

void moveSubtargetToFlags(Reducer &R) { IRReducer(R).moveSubtargetToFlags(); }

void reduceIRSection(Reducer &R) { IRReducer(R).reduceSection(); }

} // namespace mirls
