#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

static bool explainMissingRegisterClass(ErrorContext &C) {
  const Symbol *Register =
      C.messageContains("Cannot determine class") ? C.getSymbol() : nullptr;
  if (!Register || !Register->getFirstDef())
    return false;
  const std::string Name = Register->getSpelling();
  C.reportDiagnostic(Register->getFirstDef()->Text,
                     Name + " has no register class or type: write '" + Name +
                         ":CLASS' or, for a generic register, '" + Name +
                         ":_(s32)'");
  return true;
}

extern const Rule MissingRegisterClass = {
    .Name = "missing-register-class",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A virtual register has neither a class nor a type, and LLVM "
               "does not infer them.",
    .Example = "%0 = COPY $xzr\n",
    .ExplainError = explainMissingRegisterClass};

} // namespace mirls::rules
