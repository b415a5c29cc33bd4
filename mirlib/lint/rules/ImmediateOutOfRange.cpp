#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

static void checkImmediateOutOfRange(RunContext &C) {
  C.forEachInstrWarning(
      InstrWarning::ImmediateOutOfRange,
      [&](const Section &Function, const Instruction &I,
          const InstrWarning &Warning) {
        if (const Operand *Value = I.getLLVMOperand(*Warning.OperandIndex))
          C.reportDiagnostic(
              Function.getRange(Value->Text),
              Value->Text + " is out of range for this operand of " + I.Opcode +
                  (Warning.Detail.empty()
                       ? ", which has no encoding for it"
                       : ": llc would encode " + Warning.Detail));
      });
}

extern const Rule ImmediateOutOfRange = {
    .Name = "immediate-out-of-range",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "An immediate does not fit its encoding, so llc would emit an "
               "instruction that differs from the source.",
    .Details = "mirls encodes the instruction and decodes it again. This "
               "covers AArch64, ARM, Thumb, RISC-V and x86, but no "
               "pseudo-instruction and no offset from a stack slot. A value "
               "that differs only in its sign at 8, 16 or 32 bits passes.",
    .Example = "$x0 = ADDXri $sp, 5000, 0\n",
    .CheckRun = checkImmediateOutOfRange};

} // namespace mirls::rules
