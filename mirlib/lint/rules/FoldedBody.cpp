#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

static bool explainFoldedBody(ErrorContext &C) {
  const YamlNode *Body = C.Doc.getYaml().findChild("body");
  if (!Body || C.Error.Source != LlvmError::Parser ||
      !containsCursor(Body->Text, C.ErrorText.begin()))
    return false;
  const StringRef StyleIndicator =
      Body->Text.split(':').second.ltrim().take_front();
  if (StyleIndicator != ">")
    return false;
  C.reportDiagnostic(StyleIndicator,
                     "'>' makes YAML join the lines of the body; use '|'")
      .addReplacementFix("|", /*IsSafe=*/true);
  return true;
}

extern const Rule FoldedBody = {
    .Name = "folded-body",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A body starts with `>`, which joins its lines, instead of `|`.",
    .Details = "Safe fix: `|`.",
    .Example = "---\n"
               "name: f\n"
               "body: >\n"
               "  bb.0:\n"
               "    liveins: $x0\n"
               "    $x1 = COPY $x0\n",
    .ExplainError = explainFoldedBody};

} // namespace mirls::rules
