#include "mirlib/lint/ErrorContext.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

static bool explainSemicolon(ErrorContext &C, StringRef Line) {
  const auto Tokens = tokenize(Line);
  if (Tokens.empty() || !Tokens.back().is(TokenKind::Comment))
    return false;
  C.reportDiagnostic(Tokens.back().Text.take_front(),
                     "LLVM does not accept a ';' comment directly after a '/* "
                     "*/' comment; move it to a separate line");
  return true;
}

static bool explainHashComment(ErrorContext &C) {
  if (!C.messageContains("unexpected character"))
    return false;
  const StringRef Line = getEnclosingLine(C.Doc.getText(), C.ErrorText.begin());
  if (C.getQuotedName() == ";")
    return explainSemicolon(C, Line);
  const StringRef Remaining = sliceBetween(C.ErrorText.begin(), Line.end());
  const StringRef LinePrefix =
      sliceBetween(Line.begin(), Remaining.begin()).trim();
  const StringRef Marker =
      Remaining.take_front(Remaining.starts_with("//") ? 2 : 1);
  if (Marker != "#" && Marker != "//")
    return false;

  const StringRef LineSuffix = Remaining.drop_front(Marker.size()).ltrim('-');
  if (Marker == "#" && !LinePrefix.empty() && !LineSuffix.empty() &&
      llvm::isDigit(LineSuffix.front()))
    C.reportDiagnostic(Marker, "MIR immediates do not have a '#' prefix")
        .addFix("Remove the '#'", {C.createReplacement(Marker, "")},
                /*IsSafe=*/LinePrefix.ends_with(","));
  else
    C.reportDiagnostic(
         Marker, "'" + Marker +
                     "' does not start a comment in a function body; use ';'")
        .addReplacementFix(";",
                           /*IsSafe=*/!LinePrefix.ends_with(",") &&
                               !LinePrefix.ends_with("*/"));
  return true;
}

extern const Rule HashComment = {
    .Name = "hash-comment",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A comment in a body starts with `#` or `//`, where only `;` "
               "starts one.",
    .Details = "Safe fix: `;`. It also finds the `#` of an immediate, and a "
               "`;` right after a `/* */` comment.",
    .Example = "# the result\n",
    .ExplainError = explainHashComment};

} // namespace mirls::rules
