#include "mirlib/lint/CheckoutRecords.h"
#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/Suggestions.h"

namespace mirls::rules {

static bool explainUnknownOpcode(ErrorContext &C) {
  if (!C.messageContains("unknown machine instruction name"))
    return false;
  if (const auto Records = getCheckoutRecords(C.Run);
      Records && Records->findOpcode(C.ErrorText)) {
    C.reportDiagnostic(C.ErrorText,
                       "unknown opcode '" + C.ErrorText +
                           "': the .td files define it, but llc was built "
                           "without it; rebuild llc");
    return true;
  }
  // LLVM parses any unknown identifier at the start of a line as an opcode,
  // including a misspelled keyword.
  NameList Keywords = {"liveins", "successors"};
  for (StringRef Flag : getInstructionFlags())
    Keywords.push_back(Flag.str());
  const auto Opcodes = C.Run.getNames(NameKind::Opcode);
  const bool IsKeyword = C.ErrorText == C.ErrorText.lower() &&
                         !llvm::binary_search(*Opcodes, C.ErrorText.upper()) &&
                         !findClosestNames(C.ErrorText, Keywords).empty();
  return IsKeyword ? C.reportUnknownName("keyword", C.ErrorText, Keywords)
                   : C.reportUnknownName("opcode", C.ErrorText, *Opcodes);
}

extern const Rule UnknownOpcode = {
    .Name = "unknown-opcode",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "The target has no instruction of this name.",
    .Details = "In each `unknown-` rule for a name, a fix is safe if it "
               "changes only the letter case.",
    .Example = "%0:_(s64) = G_IMPLICT_DEF\n",
    .ExplainError = explainUnknownOpcode};

} // namespace mirls::rules
