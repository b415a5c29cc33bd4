#include "mirlib/lint/ErrorContext.h"
#include "mirlib/verify/YamlStream.h"

namespace mirls::rules {

/// LLVM's lexer treats the character after a `/* */` comment as the start of a
/// token, even at the end of the input.
static bool explainStrippedLineBreak(ErrorContext &C) {
  const YamlNode *Body = C.Doc.getYaml().findChild("body");
  if (!Body || !C.messageContains("unexpected character") ||
      C.getQuotedName() != StringRef("\0", 1) ||
      !Body->RawValue.rtrim().ends_with("*/"))
    return false;
  const StringRef Header = Body->Text.split('\n').first;
  const StringRef ChompingIndicator = Header.substr(Header.find('-'), 1);
  if (ChompingIndicator.empty())
    return false;
  C.reportDiagnostic(ChompingIndicator,
                     "'-' strips the final newline of the body, which llc "
                     "requires after a '/* */' comment")
      .addFix("Remove the '-'", {C.createReplacement(ChompingIndicator, "")},
              /*IsSafe=*/true);
  return true;
}

static bool explainMissingLineBreak(ErrorContext &C) {
  if (!C.messageContains(UnterminatedMarkerMessage))
    return explainStrippedLineBreak(C);
  C.reportDiagnostic(
       C.ErrorText,
       "llc rejects '" + C.ErrorText +
           "' at the end of the file unless a line break follows it")
      .addFix("Add a line break",
              {C.createInsertionAfter(C.ErrorText, C.Run.File.getLineBreak())},
              /*IsSafe=*/true);
  return true;
}

extern const Rule MissingLineBreak = {
    .Name = "missing-line-break",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "llc needs a line break after a `...` or `---` that ends the file, and "
        "after a `/* */` comment that ends a body, where `|-` drops it.",
    .Details = "Safe fix: the line break, or `|`.",
    .Example = "---\n"
               "name: f\n"
               "body: |-\n"
               "  bb.0:\n"
               "    $w0 = MOVi32imm 1 /* one */\n",
    .ExplainError = explainMissingLineBreak};

} // namespace mirls::rules
