#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

/// Returns \p Slice extended over the `/* */` comment that follows it, if any.
static StringRef extendOverComment(const Document &Doc, StringRef Slice) {
  const Token NextTok =
      Lexer(sliceBetween(Slice.end(), Doc.getText().end())).next();
  return NextTok.is(TokenKind::OperandComment)
             ? mergeSlices(Slice, NextTok.Text)
             : Slice;
}

static bool explainMissingImplicitOperand(ErrorContext &C) {
  if (!C.messageContains("missing implicit register operand") || !C.Instr)
    return false;
  const ArrayRef<Operand> Arguments = C.Instr->getArguments();
  const bool HasAttributes = !C.Instr->Attributes.empty();
  const TextEdit Edit =
      Arguments.empty() ? C.createInsertionAfter(C.Instr->Opcode,
                                                 " " + C.getQuotedName() +
                                                     (HasAttributes ? "," : ""))
                        : C.createInsertionAfter(
                              extendOverComment(C.Doc, Arguments.back().Text),
                              ", " + C.getQuotedName());
  C.reportDiagnostic(C.Instr->Opcode, C.Instr->Opcode +
                                          " is missing the operand '" +
                                          C.getQuotedName() + "'")
      .addFix("Add '" + C.getQuotedName() + "'", {Edit}, /*IsSafe=*/true);
  return true;
}

extern const Rule MissingImplicitOperand = {
    .Name = "missing-implicit-operand",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "An instruction omits an implicit use or def that its opcode requires.",
    .Details = "Safe fix: add it.",
    .Example = "$x0 = ADDSXrr $xzr, $xzr\n",
    .ExplainError = explainMissingImplicitOperand};

} // namespace mirls::rules
