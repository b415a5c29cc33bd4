#include "mirlib/ide/LocateLlcFailures.h"
#include "mirlib/ide/Explanation.h"
#include "mirlib/trace/FailureReader.h"

namespace mirls {

/// Whether \p TraceErr is the failure that llc reported in \p Llc.
static bool isSameFailure(const TraceError &TraceErr, const LlcDiagnosis &Llc) {
  if (TraceErr.Kind == TraceError::InvalidInput)
    return Llc.IsFromVerifier;
  const std::string ExpectedSignature =
      TraceErr.isPassError() ? TraceErr.Signature : TraceErr.ISelFailure.Reason;
  return !ExpectedSignature.empty() &&
         StringRef(getErrorSignature(Llc.Message)).contains(ExpectedSignature);
}

static bool locateFailureInFunction(const SourceFile &File,
                                    const AnalysisContext &Ctx,
                                    const Configuration &Config,
                                    const Expansion &Exp,
                                    TestFailure &Failure) {
  for (const TraceError *TraceErr : Exp.Trace->getErrors()) {
    if (!isSameFailure(*TraceErr, *Failure.Llc))
      continue;
    const Explanation Details =
        explainTraceError(File, Exp, *TraceErr, Config, Ctx);
    if (TraceErr->Kind == TraceError::InvalidInput && !Details.Line)
      continue;
    Failure.Message = "llc failed: " + Details.Message;
    const FunctionHandle &Function = Exp.Function;
    if (Details.Line)
      Failure.Loc = File.getSectionAt(*Details.Line)
                        .getRange(File.getLine(*Details.Line).trim());
    else if (Function.isIR())
      Failure.Loc =
          Function.SourceSection->getRange(Function.IRDefinition->Name);
    return true;
  }
  return false;
}

static void locateFailure(const SourceFile &File, const AnalysisContext &Ctx,
                          const Configuration &Config, TestFailure &Failure) {
  std::vector<FunctionHandle> Functions = getFunctionHandles(File);
  if (const std::string &Name = Failure.Llc->Function; !Name.empty())
    llvm::erase_if(Functions, [&](const FunctionHandle &Candidate) {
      return Candidate.Name != Name;
    });
  for (const Expansion &Exp :
       expandFunctions(File, Functions, Config, {.ForceVerifier = false}, Ctx))
    if (locateFailureInFunction(File, Ctx, Config, Exp, Failure))
      return;
}

void locateLlcFailures(const SourceFile &File, const AnalysisContext &Ctx,
                       TestResult &Result) {
  if (Result.Outcome != Verdict::Fail)
    return;
  const bool IsReasonFirstFailure =
      !Result.Failures.empty() &&
      Result.Reason == Result.Failures.front().Message;
  for (TestFailure &Failure : Result.Failures) {
    if (!Failure.Llc)
      continue;
    for (const Configuration &Config :
         llvm::expectedToOptional(getConfigurations(File, Ctx.UserOverrides))
             .value_or(std::vector<Configuration>()))
      if (Config.Command && Config.Command->ReadsTestFile &&
          Config.Command->getProgramLoc() == Failure.Llc->CommandLoc)
        locateFailure(File, Ctx, Config, Failure);
  }
  if (IsReasonFirstFailure)
    Result.Reason = Result.Failures.front().Message;
}

} // namespace mirls
