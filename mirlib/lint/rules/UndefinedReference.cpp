#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/Suggestions.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

static StringRef describeMissingDefinition(SymbolKind Kind) {
  switch (Kind) {
  case SymbolKind::Block:
    return "the function has no block with this number";
  case SymbolKind::StackSlot:
    return "'stack:' has no entry with this id";
  case SymbolKind::FixedStackSlot:
    return "'fixedStack:' has no entry with this id";
  case SymbolKind::Constant:
    return "'constants:' has no entry with this id";
  case SymbolKind::JumpTable:
    return "'jumpTable:' has no entry with this id";
  default:
    return "the IR section does not declare this name";
  }
}

static bool explainUndefinedReference(ErrorContext &C) {
  const Symbol *Sym =
      C.messageContains("use of undefined") && C.Doc.isFunction()
          ? C.getSymbol()
          : nullptr;
  if (!Sym || Sym->Kind < SymbolKind::Block || Sym->Kind > SymbolKind::Global)
    return false;
  const Section *IR = C.Run.File.getIRSection();
  const bool NeedsIR = !Sym->isLocal();
  const std::string Name = Sym->getSpelling();
  DiagnosticBuilder Builder = C.reportDiagnostic(
      C.ErrorText, "'" + Name + "' is not defined: " +
                       (NeedsIR && !IR ? "the file has no IR section"
                                       : describeMissingDefinition(Sym->Kind)));
  if (NeedsIR && IR && !llvm::all_of(Sym->Name, llvm::isDigit)) {
    const StringRef Sigil = StringRef(Name).drop_back(Sym->Name.size());
    NameList Candidates;
    for (const Symbol &S : (*IR)->getIndex().getSymbols())
      if (S.Kind == Sym->Kind && S.Scope == Sym->Scope &&
          S.getSpelling() == (Sigil + S.Name).str())
        Candidates.push_back(S.Name.str());
    Builder.suggestReplacements(findClosestNames(Sym->Name, Candidates, Sigil));
  }
  return true;
}

extern const Rule UndefinedReference = {
    .Name = "undefined-reference",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A block, a slot, a global or an IR value is used, but the file "
               "does not define it.",
    .Example = "B %bb.7\n",
    .ExplainError = explainUndefinedReference};

} // namespace mirls::rules
