#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

static bool explainLateBlockList(ErrorContext &C) {
  const Block *B = findNodeAt(C.Doc.getBody().Blocks, C.ErrorText.begin());
  if (C.Error.Source != LlvmError::Parser || !B || B->Instructions.empty())
    return false;
  for (StringRef List :
       llvm::concat<const StringRef>(B->LiveIns, B->Successors))
    if (List.begin() == C.ErrorText.begin() &&
        List.begin() > B->Instructions.front().Text.begin()) {
      const StringRef Keyword = List.take_while(isIdentifierChar);
      C.reportDiagnostic(
          Keyword,
          "'" + Keyword + ":' must come before the block's first instruction");
      return true;
    }
  return false;
}

extern const Rule LateBlockList = {
    .Name = "late-block-list",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A block's liveins or successors follow an instruction.",
    .Example = "$w0 = MOVi32imm 1\n"
               "liveins: $w1\n",
    .ExplainError = explainLateBlockList};

} // namespace mirls::rules
