#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

static bool explainParseError(ErrorContext &C) {
  return (C.Error.Source == LlvmError::Parser ||
          C.Error.Source == LlvmError::ErrorLimit) &&
         C.reportOriginalError();
}

extern const Rule ParseError = {
    .Name = "parse-error",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "LLVM's parser reports an error that no more specific rule handles.",
    .Example = "%0:_ = COPY $xzr\n",
    .ExplainError = explainParseError};

} // namespace mirls::rules
