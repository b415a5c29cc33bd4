#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/Suggestions.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

/// Each search reads all names of the function.
constexpr ptrdiff_t MaxErrorsWithSuggestions = 100;

static bool explainUndefinedVirtualRegister(ErrorContext &C) {
  if (!C.messageContains("Cannot determine class") &&
      !C.messageContains("register without a def"))
    return false;
  const Symbol *Register = C.getSymbol();
  if (!Register || Register->getFirstDef())
    return false;
  NameList DefinedNames;
  // Do not suggest names for a numbered register: every number has a small edit
  // distance to another.
  if (!llvm::all_of(Register->Name, llvm::isDigit) &&
      &C.Error - C.AllErrors.data() < MaxErrorsWithSuggestions)
    for (const Symbol &S : C.Doc.getIndex().getSymbols())
      if (S.Kind == SymbolKind::VirtualRegister && S.getFirstDef())
        DefinedNames.push_back(S.Name.str());
  C.reportDiagnostic(C.ErrorText, Register->getSpelling() + " is never defined")
      .suggestReplacements(findClosestNames(Register->Name, DefinedNames, "%"));
  return true;
}

extern const Rule UndefinedVirtualRegister = {
    .Name = "undefined-virtual-register",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A virtual register is used, but no instruction defines it.",
    .Example = "%sum:gpr64 = COPY $xzr\n"
               "$x0 = COPY %smu\n",
    .ExplainError = explainUndefinedVirtualRegister};

} // namespace mirls::rules
