#include "mirlib/lint/ErrorContext.h"
#include "mirlib/query/TargetInfo.h"

namespace mirls::rules {

static bool explainIntrinsic(ErrorContext &C) {
  for (const Token &T : tokenize(C.Instr->Text))
    if (T.is(TokenKind::Global) && T.Text.begin() >= C.ErrorText.begin())
      return C.reportUnknownName("intrinsic", T.Text,
                                 *C.Run.getNames(NameKind::Intrinsic), "@");
  return false;
}

/// LLVM parses any unknown identifier as the type of an immediate operand.
static bool explainUnknownIdentifier(ErrorContext &C,
                                     const TargetTables &Tables) {
  if (Tables.findRegister(C.ErrorText)) {
    C.reportDiagnostic(C.ErrorText, "a physical register starts with '$'")
        .suggestReplacements("$" + C.ErrorText.str(), /*IsSafe=*/true);
    return true;
  }
  NameList Candidates = {
      "implicit",  "implicit-def", "def",           "dead",
      "killed",    "undef",        "internal",      "renamable",
      "intpred",   "floatpred",    "early-clobber", "debug-use",
      "intrinsic", "shufflemask",  "target-flags",  "debug-location"};
  for (const MaskDescription &Mask : Tables.Masks)
    Candidates.push_back(Mask.Name);
  return C.reportUnknownName("keyword or register mask", C.ErrorText,
                             Candidates);
}

static bool explainUnknownName(ErrorContext &C) {
  if (!C.Instr || !C.getTarget() || C.Error.Source != LlvmError::Parser)
    return false;
  if (C.messageContains("unknown subregister index"))
    return C.reportUnknownName("sub-register index", C.ErrorText,
                               *C.Run.getNames(NameKind::SubRegisterIndex),
                               C.ErrorText.starts_with("%") ? "%subreg." : "");
  if (C.messageContains("unknown intrinsic name"))
    return explainIntrinsic(C);
  const Token Tok = Lexer(C.ErrorText).next();
  if (!Tok.is(TokenKind::Identifier) || Tok.Text != C.ErrorText)
    return false;
  if (C.messageContains("undefined target flag"))
    return C.reportUnknownName("target flag", C.ErrorText,
                               C.getTarget()->getTables().OperandFlags);
  if (C.messageContains("invalid integer predicate"))
    return C.reportUnknownName("predicate", C.ErrorText,
                               C.getTarget()->getTables().IntegerPredicates);
  if (C.messageContains("invalid floating-point predicate"))
    return C.reportUnknownName("predicate", C.ErrorText,
                               C.getTarget()->getTables().FloatPredicates);
  return (C.messageContains("a typed immediate operand should start") ||
          C.messageContains("expected integers after 'i'/'s'/'p'")) &&
         explainUnknownIdentifier(C, C.getTarget()->getTables());
}

extern const Rule UnknownName = {
    .Name = "unknown-name",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "LLVM has no sub-register index, intrinsic, flag, predicate or "
               "register mask of this name.",
    .Example = "$x0 = ADRP target-flags(aarch64-pag) &table\n",
    .ExplainError = explainUnknownName};

} // namespace mirls::rules
