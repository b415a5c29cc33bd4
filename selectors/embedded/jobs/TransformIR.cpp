#include "mirlib/backend/TransformIR.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/embedded/reduce/Transforms.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetSelector, Begin, End)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformIRJob::Step, Kind, Selector)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformIRJob, Triple, Steps, KeptFunctions,
                                   MIRReferences)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformIRResult, Error, TargetCounts, CPU,
                                   Features)

static void applyIRTransform(IRTransform Kind, Module &M,
                             TargetSelector &Selector,
                             const TransformIRJob &Job) {
  auto ApplyToDefinitions = [&](void Transform(Function &, TargetSelector &)) {
    for (Function &F : make_early_inc_range(M))
      if (!F.isDeclaration())
        Transform(F, Selector);
  };
  using namespace irtransform;
  using enum IRTransform;
  switch (Kind) {
  case FunctionBodies:
    return eraseFunctionBodies(M, Selector, Job.KeptFunctions);
  case Globals:
    return simplifyGlobals(M, Selector);
  case DebugInfo:
    return eraseDebugInfo(M, Selector);
  case Metadata:
    return eraseMetadata(M, Selector);
  case Attributes:
    return eraseAttributes(M, Selector);
  case SubtargetAttributes:
    return ApplyToDefinitions(eraseSubtargetAttributes);
  case Flags:
    return eraseFlags(M, Selector);
  case UnusedArguments:
    return ApplyToDefinitions(eraseUnusedArguments);
  case ReturnTypes:
    return ApplyToDefinitions(eraseReturnType);
  case GlobalOperands:
    return ApplyToDefinitions(replaceGlobalOperands);
  case EmptyBodies:
    return ApplyToDefinitions(emptyBody);
  case Flatten:
    return ApplyToDefinitions(flattenBlocks);
  case EarlyReturns:
    return ApplyToDefinitions(returnEarly);
  case FirstSuccessors:
    return ApplyToDefinitions(keepFirstSuccessors);
  case LastSuccessors:
    return ApplyToDefinitions(keepLastSuccessors);
  case SimplifyCFG:
    return ApplyToDefinitions(simplifyBlocks);
  case EraseInstructions:
    return ApplyToDefinitions(eraseInstructions);
  case ExtractInstructions:
    return ApplyToDefinitions(extractInstructions);
  case KeepInstructions:
    return ApplyToDefinitions(keepInstructions);
  case KeepSlice:
    return ApplyToDefinitions(keepSlice);
  case ForwardOperands:
    return ApplyToDefinitions(forwardOperands);
  case ReturnValues:
    return ApplyToDefinitions(returnValue);
  }
}

static void eraseUnusedDeclarations(Module &M, const TransformIRJob &Job) {
  SmallVector<GlobalObject *> Unused;
  for (GlobalObject &Object : M.global_objects()) {
    Object.removeDeadConstantUsers();
    if (Object.isDeclaration() && Object.use_empty() &&
        !(Job.MIRReferences &&
          is_contained(*Job.MIRReferences, Object.getName())))
      Unused.push_back(&Object);
  }
  for (GlobalObject *Object : Unused)
    Object->eraseFromParent();
}

/// Names the unnamed values, and renumbers the names that an earlier job gave.
/// A test with numbered values cannot be edited without renumbering them.
static void nameLocalValues(Function &F) {
  SmallVector<std::pair<Value *, std::string>> NewNames;
  StringMap<unsigned> CountByPrefix;
  auto AddValue = [&](Value &V, StringRef Prefix) {
    if (V.getType()->isVoidTy() ||
        !is_contained({"", "a", "v", "bb"}, V.getName().rtrim("0123456789")))
      return;
    V.setName("");
    NewNames.emplace_back(&V, (Prefix + Twine(CountByPrefix[Prefix]++)).str());
  };
  for (Argument &Arg : F.args())
    AddValue(Arg, "a");
  for (BasicBlock &Block : F) {
    if (F.size() > 1)
      AddValue(Block, "bb");
    else
      Block.setName("entry");
    for (Instruction &I : Block)
      AddValue(I, "v");
  }
  for (const auto &[V, Name] : NewNames)
    V->setName(Name);
}

static std::string getCommonAttribute(const Module &M, StringRef Name) {
  SmallVector<StringRef> Values;
  for (const Function &F : M)
    if (!F.isDeclaration())
      Values.push_back(F.getFnAttribute(Name).getValueAsString());
  return !Values.empty() && all_equal(Values) ? Values.front().str() : "";
}

/// Omits what llc derives from its flags or from an intrinsic's name.
static std::string printMinimalModule(Module &M) {
  M.setModuleIdentifier("");
  M.setSourceFileName("");
  M.setTargetTriple(Triple());
  M.setDataLayout("");
  for (Function &F : M)
    if (F.isIntrinsic())
      F.setAttributes({});
  std::string Text;
  raw_string_ostream OS(Text);
  M.print(OS, nullptr);
  return Text;
}

static Message runTransformIR(const Message &Request, JobContext &) {
  const auto Job = Request.Data.get<TransformIRJob>();
  const Triple TheTriple(Triple::normalize(Job.Triple));
  LLVMContext Context;
  SMDiagnostic ParseError;
  const std::unique_ptr<Module> M = parseAssembly(
      MemoryBufferRef(Request.Text, "<input>"), ParseError, Context, nullptr,
      [&](StringRef, StringRef) -> std::optional<std::string> {
        if (TheTriple.getArch() == Triple::UnknownArch)
          return std::nullopt;
        return TheTriple.computeDataLayout();
      });
  TransformIRResult Result;
  if (!M) {
    Result.Error = ParseError.getMessage();
    return {Result, ""};
  }

  for (TransformIRJob::Step Step : Job.Steps)
    applyIRTransform(Step.Kind, *M, Step.Selector, Job);
  eraseUnusedDeclarations(*M, Job);
  if (raw_string_ostream OS(Result.Error); verifyModule(*M, &OS))
    return {Result, ""};

  for (int Kind = 0; Kind <= std::to_underlying(IRTransform::Last); ++Kind) {
    TargetSelector Counter = TargetSelector::createEmpty();
    applyIRTransform(IRTransform(Kind), *M, Counter, Job);
    Result.TargetCounts.push_back(Counter.VisitedCount);
  }
  Result.CPU = getCommonAttribute(*M, "target-cpu");
  Result.Features = getCommonAttribute(*M, "target-features");
  if (!Job.MIRReferences)
    for (Function &F : *M)
      if (!F.isDeclaration())
        nameLocalValues(F);
  return {Result, printMinimalModule(*M)};
}

static TransformIRResult readTransformIRResult(WorkerOutcome Outcome) {
  if (Outcome.Failure)
    return {.Error = Outcome.Failure->formatMessage(),
            .Failure = std::move(Outcome.Failure)};
  auto Result = Outcome.Reports.back().Data.get<TransformIRResult>();
  Result.Text = std::move(Outcome.Reports.back().Text);
  return Result;
}

TransformIRResult
EmbeddedBackend::runTransformIRJob(const TransformIRJob &Job) {
  return Pool->run({runTransformIR, Job, Job.Text,
                    limits::getPassTimeout(Job.Text.size()),
                    TargetIndependentKey},
                   readTransformIRResult);
}

} // namespace mirls
