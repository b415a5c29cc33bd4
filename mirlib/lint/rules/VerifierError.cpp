#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/LivenessFindings.h"

namespace mirls::rules {

static const Block *findErrorBlock(const ErrorContext &C) {
  return findNodeAt(C.Doc.getBody().Blocks, C.ErrorText.begin());
}

/// The verifier reports this on the block. Reports it on the last kill there.
static bool explainKilledLiveOut(ErrorContext &C) {
  StringRef Register = C.Error.Details;
  const Block *B = findErrorBlock(C);
  if (!B || !C.messageContains("killed in block") ||
      !Register.consume_front("Virtual register "))
    return false;
  Register = Register.split(' ').first;
  for (const Instruction &I : llvm::reverse(B->Instructions))
    for (const Operand &Op : I.Operands) {
      if (Op.getReg() != Register || !Op.hasFlag(Operand::Killed))
        continue;
      const StringRef Flag = findOperandFlag(Op, "killed");
      addFlagRemovalFix(
          C.reportDiagnostic(
              Flag,
              StringRef(C.Error.Message).rtrim('.') + ": " + Register +
                  " is marked 'killed', but it is read after the end of bb." +
                  B->getNumber()),
          Flag, C.Doc.getRange(Flag), /*IsSafe=*/true);
      return true;
    }
  return false;
}

/// The verifier reports this on the block. Reports it on the live-in.
static bool explainMissingLiveOut(ErrorContext &C) {
  const Block *B = findErrorBlock(C);
  if (!B || !C.messageContains("not found to be live out"))
    return false;
  const StringRef LiveIn = findLiveIn(
      C.Doc, *B, "$" + StringRef(C.Error.Details).split(' ').first.str());
  if (!LiveIn.empty())
    C.reportDiagnostic(LiveIn, C.Error.formatMessage());
  return !LiveIn.empty();
}

/// A target's verifier reports this on the instruction. Reports it on each
/// immediate at fault.
static bool explainRejectedImmediate(ErrorContext &C) {
  if (!C.Instr)
    return false;
  const uint32_t InstrIndex = C.Doc.getBody().getInstructionIndex(*C.Instr);
  for (const InstrWarning &Warning : C.Warnings)
    if (Warning.Kind == InstrWarning::RejectedImmediate &&
        Warning.InstrIndex == InstrIndex && Warning.Detail == C.Error.Message)
      if (const Operand *Op = C.Instr->getLLVMOperand(*Warning.OperandIndex))
        C.reportDiagnostic(Op->Text, C.Error.Message + ": " + C.Instr->Opcode +
                                         " does not accept " + Op->Text +
                                         " here");
  return !C.Collector.Diags.empty();
}

static bool explainVerifierError(ErrorContext &C) {
  return C.Error.Source == LlvmError::Verifier &&
         (explainKilledLiveOut(C) || explainMissingLiveOut(C) ||
          explainRejectedImmediate(C) || C.reportOriginalError());
}

extern const Rule VerifierError = {
    .Name = "verifier-error",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "LLVM's verifier reports an error that no more specific rule handles.",
    .Details = "Where the verifier names only a block or an instruction, the "
               "error is on the `killed` flag, live-in or immediate at fault.",
    .Example = "%0:_(s32) = G_IMPLICIT_DEF\n"
               "%1:_(s64) = G_ADD %0, %0\n",
    .ExplainError = explainVerifierError};

} // namespace mirls::rules
