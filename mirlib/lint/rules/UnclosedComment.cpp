#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

static bool explainUnclosedComment(ErrorContext &C) {
  if (!C.messageContains("unterminated comment"))
    return false;
  C.reportDiagnostic(C.ErrorText, C.Error.Message)
      .addFix("Close the comment at the end of the line",
              {C.createInsertionAfter(C.ErrorText.rtrim(), " */")},
              /*IsSafe=*/false);
  return true;
}

extern const Rule UnclosedComment = {
    .Name = "unclosed-comment",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A `/*` comment is unterminated, which makes llc hang.",
    .Example = "$x0 = COPY $xzr /* unfinished\n",
    .ExplainError = explainUnclosedComment};

} // namespace mirls::rules
