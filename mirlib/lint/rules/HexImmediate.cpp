#include "mirlib/lint/ErrorContext.h"
#include "mirlib/verify/HexImmediates.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

static bool explainHexImmediate(ErrorContext &C) {
  if (C.Error.Source != LlvmError::Parser || !C.Instr)
    return false;
  for (const Operand &Op : C.Instr->getArguments()) {
    const StringRef Number = findHexImmediate(*C.Instr, Op);
    if (int64_t Value = 0; containsCursor(Op.Text, C.ErrorText.begin()) &&
                           !Number.getAsInteger(0, Value)) {
      C.reportDiagnostic(Number, "MIR does not support hexadecimal immediates")
          .suggestReplacements(llvm::itostr(Value), /*IsSafe=*/true);
      return true;
    }
  }
  return false;
}

extern const Rule HexImmediate = {
    .Name = "hex-immediate",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "An immediate is in hexadecimal, but LLVM parses only decimal.",
    .Details = "Safe fix: the decimal value.",
    .Example = "$w0 = MOVi32imm 0x10\n",
    .ExplainError = explainHexImmediate};

} // namespace mirls::rules
