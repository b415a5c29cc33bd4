#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

static void checkUseBeforeDef(RunContext &C) {
  C.forEachInstrWarning(
      InstrWarning::UseBeforeDef,
      [&](const Section &Function, const Instruction &I,
          const InstrWarning &Warning) {
        const Operand *Use = I.getLLVMOperand(*Warning.OperandIndex);
        const Occurrence *Occ =
            Use ? Function->getIndex().findOccurrenceAt(Use->getReg().begin())
                : nullptr;
        if (!Occ)
          return;
        const Occurrence *Def =
            Function->getIndex().getSymbol(*Occ).getFirstDef();
        const Range Loc = Function.getRange(Use->getReg());
        if (!Def)
          C.reportDiagnostic(Loc, Use->getReg() + " is used but never defined");
        else
          C.reportDiagnostic(
              Loc, Use->getReg() + " is used before its def on line " +
                       Twine(Function.getLineNumber(Def->Text) + 1) +
                       " executes");
      });
}

extern const Rule UseBeforeDef = {
    .Name = "use-before-def",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "A virtual register is used without a reaching def, which the "
               "verifier misses in the entry block and without liveness.",
    .Example = "%1:gpr64 = COPY %0\n"
               "%0:gpr64 = COPY $xzr\n",
    .CheckRun = checkUseBeforeDef};

} // namespace mirls::rules
