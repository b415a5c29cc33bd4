#include "mirlib/source/Numbering.h"

namespace mirls {

Numbering::Numbering(const Document &Function) {
  const DocumentIndex &Index = Function.getIndex();
  auto GetSymbolList = [&](SymbolKind Kind) -> auto & {
    return SymbolsByNumber[size_t(Kind)];
  };

  // LLVM numbers virtual registers by first occurrence, in the order in which
  // it parses these keys.
  std::vector<bool> IsVisited(Index.getSymbols().size());
  for (StringRef Key : {"registers", "liveins", "body", "machineFunctionInfo"})
    if (const YamlNode *Entry = Function.getYaml().findChild(Key))
      for (const Occurrence &O : Index.getOccurrencesIn(Entry->RawValue)) {
        const Symbol &S = Index.getSymbol(O);
        if (S.Kind == SymbolKind::VirtualRegister && !IsVisited[O.SymbolIndex])
          GetSymbolList(S.Kind).push_back(&S);
        IsVisited[O.SymbolIndex] = true;
      }

  // LLVM numbers other symbols in definition order, and fixed stack slots in
  // reverse order.
  for (const Occurrence &O : Index.getOccurrences()) {
    const Symbol &S = Index.getSymbol(O);
    if (O.Role == SymbolRole::Def && S.isLocal() && S.Kind >= SymbolKind::Block)
      GetSymbolList(S.Kind).push_back(&S);
  }
  std::reverse(GetSymbolList(SymbolKind::FixedStackSlot).begin(),
               GetSymbolList(SymbolKind::FixedStackSlot).end());
}

ArrayRef<const Symbol *> Numbering::getSymbols(SymbolKind Kind) const {
  return size_t(Kind) < NumKinds ? ArrayRef(SymbolsByNumber[size_t(Kind)])
                                 : ArrayRef<const Symbol *>();
}

const Symbol *Numbering::lookupSymbol(SymbolKind Kind, StringRef Number) const {
  size_t Index;
  if (Number.getAsInteger(10, Index) || Index >= getSymbols(Kind).size())
    return nullptr;
  return getSymbols(Kind)[Index];
}

std::string Numbering::restoreNames(StringRef PrintedText) const {
  std::string Result;
  const char *CopiedEnd = PrintedText.begin();
  for (const Token &Tok : tokenize(PrintedText)) {
    std::optional<NamedToken> NameParts = parseNamedToken(Tok);
    const Symbol *SourceSymbol =
        NameParts ? lookupSymbol(NameParts->Kind, NameParts->Name) : nullptr;
    if (!SourceSymbol)
      continue;
    Result += sliceBetween(CopiedEnd, NameParts->Name.begin());
    Result += SourceSymbol->Name;
    CopiedEnd = NameParts->Name.end();
  }
  return Result + sliceBetween(CopiedEnd, PrintedText.end()).str();
}

} // namespace mirls
