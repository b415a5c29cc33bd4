#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

static bool explainLlvmCrash(ErrorContext &C) {
  if (C.Instr)
    for (const Operand &Op : C.Instr->getArguments())
      if (Op.Kind == TokenKind::Dot) {
        C.reportDiagnostic(Op.Text,
                           "'" + Op.Text +
                               "' is not a valid operand and crashes llc");
        return true;
      }
  return C.reportOriginalError();
}

extern const Rule LlvmCrash = {
    .Name = "llvm-crash",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "LLVM crashes or hangs while it parses or verifies the input.",
    .Example = "$x0 = ORRXrs $xzr, ...\n",
    .ExplainError = explainLlvmCrash};

} // namespace mirls::rules
