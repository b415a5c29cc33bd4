#include "mirlib/lint/ErrorContext.h"
#include "mirlib/query/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

/// Returns the operand signature of \p Opcode, such as `gpr = ADDI gpr, imm`.
static std::string formatOpcodeSignature(const OpcodeDescription &Opcode) {
  NameList Results, Arguments;
  for (const OperandDescription &Op : Opcode.Operands) {
    std::string Kind = Op.Class;
    if (Kind.empty())
      Kind = Op.IsPredicate                                       ? "pred"
             : Op.IsDef || Op.TypeIndex || Op.Kind == Op.Register ? "reg"
             : Opcode.hasProperty("isBranch") || Opcode.hasProperty("isCall")
                 ? "operand"
                 : "imm";
    (Op.IsDef && Arguments.empty() ? Results : Arguments).push_back(Kind);
  }
  return StringRef(llvm::join(Results, ", ") + (Results.empty() ? "" : " = ") +
                   Opcode.Name + " " + llvm::join(Arguments, ", "))
      .rtrim()
      .str();
}

static bool explainWrongOperandCount(ErrorContext &C) {
  if (!C.Instr || C.Error.Source != LlvmError::Verifier)
    return false;
  const bool HasTooFewOperands = C.messageContains("Too few operands");
  // Suppress cascading errors: the verifier also checks the missing operands.
  if (!HasTooFewOperands && !C.messageContains("Extra explicit operand"))
    return C.anyMessageOnLineContains("Too few operands");

  const OpcodeDescription *Opcode =
      C.getTarget() ? C.getTarget()->findOpcode(C.Instr->Opcode) : nullptr;
  if (!Opcode)
    return C.reportOriginalError();
  C.reportDiagnostic(
      C.ErrorText,
      Twine(HasTooFewOperands ? "too few operands" : "too many operands") +
          ": expected '" + formatOpcodeSignature(*Opcode) +
          (Opcode->hasProperty("variable_ops") ? ", ...'" : "'"));
  return true;
}

extern const Rule WrongOperandCount = {
    .Name = "wrong-operand-count",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "An instruction has fewer or more operands than its opcode takes.",
    .Example = "$x0 = ADDXri $sp, 1\n",
    .ExplainError = explainWrongOperandCount};

} // namespace mirls::rules
