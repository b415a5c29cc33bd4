#include "mirlib/ide/completion/Completer.h"

namespace mirls {

/// Returns the line that contains \p Def, truncated to MaxLength bytes.
static StringRef getDefinitionLine(const Document &Doc, const Occurrence &Def) {
  constexpr size_t MaxLength = 80;
  return getEnclosingLine(Doc.getText(), Def.Text.begin())
      .trim()
      .take_front(MaxLength);
}

static void addDefinedSymbolCandidates(Completer &C, const Document &Doc,
                                       SymbolKind Kind, StringRef Scope) {
  for (const Symbol &S : Doc.getIndex().getSymbols()) {
    if (S.Kind != Kind || S.Scope != Scope)
      continue;
    const Occurrence *Def = S.getFirstDef();
    // Rank symbols after registers, which are more common operands.
    CompletionItem *Item =
        Def ? C.addCandidate(CompletionItem::Symbol, S.getSpelling(),
                             getSymbolKindName(Kind), UINT32_MAX - 1)
            : nullptr;
    if (Item)
      Item->Documentation = getDefinitionLine(Doc, *Def);
  }
}

void addSymbolCandidates(Completer &C, ArrayRef<SymbolKind> Kinds) {
  const Section *IR = C.File.getIRSection();
  for (SymbolKind Kind : Kinds) {
    const bool IsScoped =
        Kind == SymbolKind::IRValue || Kind == SymbolKind::IRBlock;
    if (SymbolName{Kind}.isLocal())
      addDefinedSymbolCandidates(C, *C.Sec.Doc, Kind, "");
    else if (IR)
      addDefinedSymbolCandidates(C, *IR->Doc, Kind,
                                 IsScoped ? C.Sec->getName() : "");
    else if (Kind == SymbolKind::Global)
      // Without an IR module, a function can reference only itself and the
      // preceding functions.
      for (const Section &S : C.File.getFunctions())
        if (&S <= &C.Sec && !S->getName().empty())
          C.addCandidate(CompletionItem::Symbol,
                         SymbolName{Kind, S->getName()}.getSpelling(),
                         "function");
  }
}

} // namespace mirls
