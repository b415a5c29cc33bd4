#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

static void checkUndefinedLane(RunContext &C) {
  C.forEachInstrWarning(
      InstrWarning::UndefinedLane,
      [&](const Section &Function, const Instruction &I,
          const InstrWarning &Warning) {
        const Operand *Op = I.getLLVMOperand(*Warning.OperandIndex);
        if (!Op || Op->getSubReg().empty())
          return;
        const StringRef Access = mergeSlices(Op->getReg(), Op->getSubReg());
        // On a use, the def of the lane is more likely to be missing.
        C.reportDiagnostic(
             Function.getRange(Access),
             Op->isDef()
                 ? "without 'undef', this def reads the other lanes of " +
                       Op->getReg() + ", but no def reaches it"
                 : Access + " is read here, but no def that reaches it "
                            "writes that lane")
            .addFix("Add the flag 'undef'",
                    {{Function.getRange(Access.take_front(0)), "undef "}},
                    /*IsSafe=*/Op->isDef());
      });
}

extern const Rule UndefinedLane = {
    .Name = "undefined-lane",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "A sub-register of a virtual register is read, but no path "
               "writes any of its lanes. Passes that compute live intervals "
               "fail on this.",
    .Details = "The first def of a sub-register is such a read, unless it is "
               "`undef`. The fix adds `undef`, and is safe on a def.",
    .Example = "undef %0.sube64:xseqpairsclass = COPY $xzr\n"
               "$x0 = COPY %0.subo64\n",
    .CheckRun = checkUndefinedLane};

} // namespace mirls::rules
