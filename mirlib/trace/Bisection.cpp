#include "mirlib/trace/Bisection.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/trace/FailureReader.h"
#include "mirlib/trace/Tracer.h"
#include "mirlib/verify/Patches.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Returns the instructions of \p Code that may be omitted. Bisection omits
/// them from the end of the list.
static std::vector<Origin> listCandidates(const Body &Code) {
  std::vector<Origin> Candidates;
  for (auto [Index, I] : llvm::enumerate(Code.Instructions)) {
    // The verifier rejects a function from which only some of these
    // instructions are omitted.
    const bool IsStructural = I.Opcode == "BUNDLE" ||
                              I.Opcode.contains("ADJCALL") ||
                              llvm::any_of(I.Operands, [](const Operand &Op) {
                                return Op.Kind == TokenKind::Block;
                              });
    if (!IsStructural)
      Candidates.push_back(Index);
  }
  // Omit returns last, because the code before them is dead without them.
  std::ranges::stable_partition(Candidates, [&](Origin Index) {
    const Instruction &I = Code.Instructions[Index];
    return I.NumLeadingDefs == 0 &&
           &I == &Code.Blocks[I.BlockIndex].Instructions.back();
  });
  return Candidates;
}

/// Replaces \p I with an undefined value for each register that it defines.
static Patch omitInstruction(const Document &Function, const Instruction &I) {
  SmallVector<std::string> Lines;
  for (const Operand &Op : I.Operands)
    if (Op.isDef() && Op.isRegister() && Op.getReg() != "$noreg")
      Lines.push_back(formatv("{0} = {1}IMPLICIT_DEF",
                              Op.isPhysical() || Op.hasFlag(Operand::Implicit)
                                  ? Op.getReg()
                                  : Op.Text,
                              I.isGeneric() && Op.isVirtual() ? "G_" : ""));
  const StringRef Indent =
      getEnclosingLine(Function.getText(), I.Text.begin()).take_while(isBlank);
  return {I.Text, llvm::join(Lines, "\n" + Indent.str())};
}

namespace {

class Bisector {
public:
  Bisector(const SourceFile &File, const FunctionHandle &Function,
           const PassPlan &Plan, const AnalysisContext &Ctx,
           const TraceError &Err, unsigned Occurrence)
      : File(File), Function(Function), Plan(Plan), Ctx(Ctx), Err(Err),
        Occurrence(Occurrence) {
    if (Function.isIR())
      llvm::append_range(
          Candidates, llvm::seq<Origin>(1, Function.getInstructions().size()));
    else
      Candidates = listCandidates((*Function.SourceSection)->getBody());
  }

  std::optional<Origin> findFailingInstr() const;

private:
  enum TrialResult { Reproduces, Compiles, Inconclusive };

  TraceJob createJob(size_t KeptCount) const;
  bool isReproducedBy(const TraceResult &Result) const;
  TrialResult runTrial(size_t KeptCount) const;

  const SourceFile &File;
  const FunctionHandle &Function;
  const PassPlan &Plan;
  const AnalysisContext &Ctx;
  const TraceError &Err;
  const unsigned Occurrence;
  std::vector<Origin> Candidates;
};

} // namespace

TraceJob Bisector::createJob(size_t KeptCount) const {
  std::shared_ptr<const Document> ReducedDoc;
  if (!Function.isIR()) {
    const Document &Doc = *Function.SourceSection->Doc;
    std::vector<Patch> Patches;
    for (Origin Index : llvm::drop_begin(Candidates, KeptCount))
      Patches.push_back(
          omitInstruction(Doc, Doc.getBody().Instructions[Index]));
    ReducedDoc = applyPatches(Doc, std::move(Patches));
  }
  TraceJob Job = createTraceJob(File, Function, Plan, ReducedDoc.get());
  if (Function.isIR())
    Job.KeptIRInstructions = KeptCount;
  Job.Flags.eraseFlag("verify-machineinstrs");
  Job.SnapshotPasses.clear();
  Job.SnapshotEveryPass = false;
  Job.CancelFlag = Ctx.CancelFlag.get();
  return Job;
}

bool Bisector::isReproducedBy(const TraceResult &Result) const {
  if (Err.Cause)
    return Result.Failure && Result.Failure->Kind == Err.Cause->Kind &&
           parseRunningPass(Result.Failure->PassContext).Title ==
               Err.Pass.Title &&
           getErrorSignature(Result.Failure->Message) == Err.Signature;
  unsigned NumMatches = 0;
  for (const TraceSnapshot &Snapshot : Result.Snapshots)
    for (const RecoverableError &Error : Snapshot.Errors)
      NumMatches += getErrorSignature(Error.Message) == Err.Signature;
  return NumMatches >= Occurrence;
}

Bisector::TrialResult Bisector::runTrial(size_t KeptCount) const {
  const TraceResult Result = Ctx.LLVM->runTraceJob(createJob(KeptCount));
  if (isReproducedBy(Result))
    return Reproduces;
  if (Result.Failure || Result.Snapshots.empty())
    return Inconclusive;
  const TraceSnapshot &LastSnapshot = Result.Snapshots.back();
  return LastSnapshot.IsLast && !LastSnapshot.ISelFailure &&
                 LastSnapshot.Form != TraceSnapshot::Invalid
             ? Compiles
             : Inconclusive;
}

std::optional<Origin> Bisector::findFailingInstr() const {
  // Keeping High candidates reproduces the failure; keeping Low does not.
  size_t Low = 0, High = Candidates.size();
  if (High == 0 || runTrial(High) != Reproduces)
    return std::nullopt;
  std::optional<TrialResult> LowResult;
  while (High - Low > 1 && !Ctx.isCancelled()) {
    const size_t Middle = Low + (High - Low) / 2;
    if (const TrialResult Result = runTrial(Middle); Result == Reproduces) {
      High = Middle;
    } else {
      Low = Middle;
      LowResult = Result;
    }
  }
  if (Ctx.isCancelled() || (LowResult ? *LowResult : runTrial(Low)) != Compiles)
    return std::nullopt;
  return Candidates[Low];
}

std::optional<Origin>
bisectFailure(const SourceFile &File, const FunctionHandle &Function,
              const PassPlan &Plan, const AnalysisContext &Ctx,
              const TraceError &Err, unsigned Occurrence) {
  return Bisector(File, Function, Plan, Ctx, Err, Occurrence)
      .findFailingInstr();
}

} // namespace mirls
