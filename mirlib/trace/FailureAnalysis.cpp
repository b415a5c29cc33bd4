#include "mirlib/trace/FailureAnalysis.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/trace/Bisection.h"
#include "mirlib/trace/DefaultPipeline.h"
#include "mirlib/trace/Tracer.h"

namespace mirls {

/// Each bisection runs O(log N) jobs for a function with N instructions.
constexpr size_t MaxBisections = 4;

/// Fills in the pass name of \p Err. LLVM's stack trace contains only the
/// pass's title.
static void resolvePassName(const SourceFile &File, const PassPlan &Plan,
                            const FunctionTrace &Trace,
                            const AnalysisContext &Ctx, TraceError &Err) {
  PassName &Pass = Err.Pass;
  if (!Pass.Name.empty())
    return;
  // Each element of Plan.Passes has a step. The title may belong to an analysis
  // that the pass requires.
  if (Err.StepIndex - 1 < Plan.Passes.size()) {
    Pass.Name = Plan.Passes[Err.StepIndex - 1];
    return;
  }
  if (!Plan.RunPipeline || Trace.Steps.empty())
    return;
  if (auto Pipeline =
          llvm::expectedToOptional(getDefaultPipeline(File, {Plan.Flags}, Ctx)))
    for (const PassName &Candidate : (*Pipeline)->Passes)
      if (Candidate.Title == Pass.Title)
        Pass.Name = Candidate.Name;
}

/// Verifies the input with live intervals. The verifier that runs after parsing
/// has none, so it misses liveness errors.
static bool hasSameErrorInInput(const SourceFile &File,
                                const FunctionHandle &Function,
                                const PassPlan &Plan,
                                const AnalysisContext &Ctx,
                                const TraceError &Err) {
  TraceJob Job =
      createTraceJob(File, Function,
                     {.Flags = Plan.Flags.dropPassFlags(),
                      .Passes = {findPassName(PassRole::LiveIntervals, File,
                                              {Plan.Flags}, Ctx)}});
  Job.CancelFlag = Ctx.CancelFlag.get();
  TraceResult Result = Ctx.LLVM->runTraceJob(Job);
  const FunctionTrace Trace = readTrace(Function, Result.Snapshots);
  if (!Trace.FatalError)
    return false;
  auto IsSameError = [&](const TraceError &OtherError) {
    return OtherError.Kind == Err.Kind && OtherError.Signature == Err.Signature;
  };
  return IsSameError(*Trace.FatalError) ||
         llvm::any_of(Trace.FatalError->AdditionalReports, IsSameError);
}

static bool shouldBisect(const TraceError &Err, const PassPlan &Plan) {
  if (Err.FailingInstr || Err.Kind == TraceError::RecoverableError)
    return !Err.FailingInstr;
  return Err.Cause && Err.Cause->Kind != JobFailure::Timeout &&
         Err.Cause->Kind != JobFailure::OutOfMemory &&
         !(Plan.IsForHover && Plan.isOutsideRunLine(Err.Pass));
}

void analyzeFailures(const SourceFile &File, const FunctionHandle &Function,
                     const PassPlan &Plan, const AnalysisContext &Ctx,
                     FunctionTrace &Trace) {
  SmallVector<TraceError *> Errors(
      llvm::make_pointer_range(Trace.NonFatalErrors));
  if (Trace.FatalError)
    Errors.push_back(&*Trace.FatalError);
  llvm::StringMap<unsigned> Occurrences;
  size_t BisectionCount = 0;
  for (TraceError *Err : Errors) {
    if (!Err->isPassError())
      continue;
    resolvePassName(File, Plan, Trace, Ctx, *Err);
    const unsigned Occurrence = ++Occurrences[Err->Signature];
    if (Function.IsPassGenerated || Ctx.isCancelled())
      continue;
    if (Err->Kind == TraceError::VerifierFailed) {
      Err->IsInputInvalid =
          Trace.MIRDocument &&
          ((Err->Checkpoint == TraceError::BeforePass && Err->StepIndex == 1 &&
            !Plan.Passes.empty()) ||
           hasSameErrorInInput(File, Function, Plan, Ctx, *Err));
    } else if (shouldBisect(*Err, Plan) && BisectionCount++ < MaxBisections) {
      Err->FailingInstr =
          bisectFailure(File, Function, Plan, Ctx, *Err, Occurrence);
      Err->IsLocatedByBisection = Err->FailingInstr.has_value();
    }
  }
}

} // namespace mirls
