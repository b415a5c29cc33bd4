#include "mirlib/source/References.h"

namespace mirls {

std::optional<Reference> findReferenceAt(const SourceFile &File, Position Pos) {
  const Section &S = File.getSectionAt(Pos.Line);
  if (const Occurrence *Occ = S->getIndex().findOccurrenceAt(S.getCursor(Pos)))
    return Reference{&S, Occ};
  return std::nullopt;
}

/// Each dump of a log is a separate version of its function.
static bool isDocumentLocal(Reference Ref) {
  return Ref.getSymbol().isLocal() ||
         (*Ref.Sec)->getLanguage() == Language::Log;
}

static void addOccurrences(const Section *S, const SymbolName &Sym,
                           std::vector<Reference> &Refs) {
  if (const Symbol *SectionSym = S ? (*S)->getIndex().findSymbol(Sym) : nullptr)
    for (const Occurrence *O : SectionSym->Occurrences)
      Refs.push_back({S, O});
}

std::vector<Reference> findOccurrences(const SourceFile &File, Reference Ref) {
  const Symbol &Sym = Ref.getSymbol();
  std::vector<Reference> Result;
  auto AddFromSection = [&](const Section *S) {
    addOccurrences(S, Sym, Result);
  };
  if (isDocumentLocal(Ref)) {
    AddFromSection(Ref.Sec);
  } else if (Sym.Kind == SymbolKind::IRValue) {
    AddFromSection(File.getIRSection());
    AddFromSection((*Ref.Sec)->isIR() ? File.findFunction(Sym.Scope) : Ref.Sec);
  } else {
    // This case includes IR blocks, because any function may take a block's
    // address.
    for (const Section &S : File.getSections())
      AddFromSection(&S);
  }
  return Result;
}

/// Returns the occurrences of the symbol of \p Ref in the documents that can
/// define it.
static std::vector<Reference> findDefinitionCandidates(const SourceFile &File,
                                                       Reference Ref) {
  const Symbol &Sym = Ref.getSymbol();
  std::set<const Section *> Documents = {Ref.Sec};
  if (!isDocumentLocal(Ref)) {
    Documents.insert(File.getIRSection());
    if (Sym.Kind == SymbolKind::Global)
      Documents.insert(File.findFunction(Sym.Name));
  }
  std::vector<Reference> Result;
  for (const Section *S : Documents)
    addOccurrences(S, Sym, Result);
  return Result;
}

std::vector<Reference> findIndexedDefinitions(const SourceFile &File,
                                              Position Pos) {
  std::optional<Reference> Ref = findReferenceAt(File, Pos);
  if (!Ref || Ref->getSymbol().Kind == SymbolKind::Opcode)
    return {};
  const std::vector<Reference> Candidates =
      findDefinitionCandidates(File, *Ref);
  std::vector<Reference> Result;
  llvm::copy_if(Candidates, std::back_inserter(Result),
                [](Reference R) { return R.Occ->isDef(); });
  // Navigate from a function's `name:` to its IR definition, and vice versa.
  if (Ref->getSymbol().Kind == SymbolKind::Global && Result.size() > 1)
    llvm::erase_if(Result, [&](Reference R) { return R.Occ == Ref->Occ; });
  // A register without a def has only a `registers:` or `liveins:` entry.
  if (Result.empty())
    llvm::copy_if(Candidates, std::back_inserter(Result), [](Reference R) {
      return R.Occ->Role == SymbolRole::Declaration ||
             R.Occ->Role == SymbolRole::LiveIn;
    });
  return Result;
}

std::vector<Reference> findIndexedReferences(const SourceFile &File,
                                             Position Pos,
                                             bool IncludeDefinitions) {
  std::optional<Reference> Ref = findReferenceAt(File, Pos);
  if (!Ref)
    return {};
  std::vector<Reference> Result = findOccurrences(File, *Ref);
  if (!IncludeDefinitions)
    llvm::erase_if(Result, [](Reference R) {
      return R.Occ->isDef() || R.Occ->Role == SymbolRole::Declaration;
    });
  return Result;
}

} // namespace mirls
