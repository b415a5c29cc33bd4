#include "mirlib/backend/PassRoles.h"
#include "mirlib/lint/PassRuns.h"

namespace mirls::rules {

static void checkOversizedPseudo(RunContext &C, const Expansion &Exp) {
  const Listing *PreviousCode = nullptr;
  for (const FunctionTrace::Step &Step : Exp.Trace->Steps) {
    const Listing &Code = *Step.Code;
    // Other passes copy a pseudo, or add code at its debug location.
    if (std::exchange(PreviousCode, &Code) == &Code ||
        (!Code.isAssembly() &&
         !hasPassRole(Step.Pass.Name, PassRole::PseudoExpansion)))
      continue;
    for (const InstrWarning &Warning : Code.Snapshot.Warnings)
      if (Warning.Kind == InstrWarning::OversizedPseudo)
        C.reportDiagnostic(
            getOriginRange(
                Exp, Code.isAssembly()
                         ? getAssemblyLine(Code, Warning.InstrIndex).Source
                         : Code.Origins[Warning.InstrIndex]),
            formatv(
                "the target declares {0} for {1}, but {2} expands it to {3}",
                formatCount(Warning.DeclaredSize, "byte"), Warning.Detail,
                Code.isAssembly() ? "the AsmPrinter"
                                  : "'" + Step.Pass.getDisplayName() + "'",
                Warning.ActualSize));
  }
}

extern const Rule OversizedPseudo = {
    .Name = "oversized-pseudo",
    .Group = RuleGroup::Passes,
    .Level = Severity::Warning,
    .Summary = "A pseudo expands to more bytes than its declared size, so "
               "branch relaxation may leave a branch out of range.",
    .Details = "It applies after register allocation, to a pseudo that has a "
               "`Size` in TableGen or that reaches the AsmPrinter.",
    .CheckRun = [](RunContext &C) {
      for (const Expansion &Exp : traceThroughEmission(C))
        checkOversizedPseudo(C, Exp);
    }};

} // namespace mirls::rules
