#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

static bool explainUnknownRegisterClass(ErrorContext &C) {
  const bool IsInTable =
      C.messageContains("undefined register class or register bank");
  if (!IsInTable &&
      !(C.messageContains("register class, or register bank name") &&
        Lexer(C.ErrorText).next().is(TokenKind::Identifier)))
    return false;
  NameList Candidates = *C.Run.getNames(NameKind::RegisterClass);
  llvm::append_range(Candidates, *C.Run.getNames(NameKind::RegisterBank));
  return C.reportUnknownName("register class or bank", C.ErrorText, Candidates);
}

extern const Rule UnknownRegisterClass = {
    .Name = "unknown-register-class",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "The target has no register class or bank of this name.",
    .Example = "%0:gpr46 = COPY $xzr\n",
    .ExplainError = explainUnknownRegisterClass};

} // namespace mirls::rules
