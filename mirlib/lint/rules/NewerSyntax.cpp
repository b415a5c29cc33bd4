#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

/// Returns the bit width of \p TypeName if it is a type such as `i32`, `f64` or
/// `bf16`; otherwise an empty string.
static StringRef getNewTypeWidth(StringRef TypeName) {
  unsigned BitWidth;
  return (TypeName.consume_front("i") || TypeName.consume_front("f") ||
          TypeName.consume_front("bf")) &&
                 !TypeName.getAsInteger(10, BitWidth)
             ? TypeName
             : "";
}

static bool explainType(ErrorContext &C) {
  if (!C.messageContains("for GlobalISel type") &&
      !C.messageContains("for vector type"))
    return false;
  StringRef FirstType;
  std::vector<TextEdit> Edits;
  bool IsInType = false;
  for (const Token &T : tokenize(C.Instr->Text)) {
    // `i32 1` is a typed immediate, which is valid in every LLVM version.
    const bool IsType = IsInType && !getNewTypeWidth(T.Text).empty() &&
                        StringRef(")>").contains(*T.Text.end());
    if (IsType) {
      FirstType = FirstType.empty() ? T.Text : FirstType;
      Edits.push_back(
          C.createReplacement(T.Text, "s" + getNewTypeWidth(T.Text)));
    }
    IsInType = T.is(TokenKind::LeftParen) || T.Text == "x";
  }
  if (FirstType.empty())
    return false;
  // The fix is not safe: the test may target the newer LLVM version.
  C.reportDiagnostic(FirstType, "the type '" + FirstType + "' is newer than " +
                                    C.Run.Ctx.LLVM->getName() +
                                    ", which spells it 's" +
                                    getNewTypeWidth(FirstType) + "'")
      .addFix("Use sN types on this line", std::move(Edits), /*IsSafe=*/false);
  return true;
}

static bool explainInlineAsm(ErrorContext &C) {
  if (!C.Instr->Opcode.starts_with("INLINEASM") ||
      !C.messageContains("typed immediate operand"))
    return false;
  C.reportDiagnostic(C.ErrorText,
                     "symbolic inline assembly flags are newer than " +
                         C.Run.Ctx.LLVM->getName() +
                         ", which requires an integer");
  return true;
}

static bool explainNewerSyntax(ErrorContext &C) {
  return C.Instr && (explainType(C) || explainInlineAsm(C));
}

extern const Rule NewerSyntax = {
    .Name = "newer-syntax",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "The linked LLVM cannot parse this syntax of newer LLVM versions.",
    .Details = "It also recognizes inline assembly flags written as words. The "
               "fix is not safe, since the test may be meant for that LLVM.",
    .Example = "%0:_(f32) = G_IMPLICIT_DEF\n",
    .ExplainError = explainNewerSyntax};

} // namespace mirls::rules
