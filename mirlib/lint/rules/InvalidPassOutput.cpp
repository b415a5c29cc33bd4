#include "mirlib/lint/PassRuns.h"

namespace mirls::rules {

static bool isCrash(const TraceError &Err) {
  return Err.Cause && (Err.Cause->Kind == JobFailure::Crash ||
                       Err.Cause->Kind == JobFailure::Abort);
}

static void checkInvalidPassOutput(RunContext &C) {
  // The test declares that it knows.
  if (C.Config.Flags.hasFlag("verify-machineinstrs") &&
      !C.Config.Flags.isEnabled("verify-machineinstrs"))
    return;
  for (const Expansion &Exp : traceRunLine(C)) {
    const std::optional<TraceError> &Err = Exp.Trace->FatalError;
    if (!Err || !Err->isPassError() ||
        (Err->Kind != TraceError::VerifierFailed && !isCrash(*Err)))
      continue;
    const char *Subject =
        isCrash(*Err) ? "llc fails in"
        : Err->IsInputInvalid || Err->Checkpoint == TraceError::BeforePass
            ? "the verifier rejects the input of"
            : "the verifier rejects the output of";
    C.reportDiagnostic(
        getOriginRange(Exp, Err->FailingInstr.value_or(origin::Added)),
        formatv("{0} '{1}': {2}{3}", Subject, Err->Pass.getDisplayName(),
                Err->Message,
                Err->AdditionalReports.empty()
                    ? ""
                    : formatv(" (1 of {0} errors)",
                              Err->AdditionalReports.size() + 1)
                          .str()));
  }
}

extern const Rule InvalidPassOutput = {
    .Name = "invalid-pass-output",
    .Group = RuleGroup::Passes,
    .Level = Severity::Warning,
    .Summary =
        "A pass of the RUN line crashes, or is the first whose output the "
        "verifier rejects.",
    .Details = "The verifier runs after every pass, unless the RUN line has "
               "`-verify-machineinstrs=0`.",
    .CheckRun = checkInvalidPassOutput};

} // namespace mirls::rules
