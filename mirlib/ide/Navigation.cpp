#include "mirlib/ide/Navigation.h"
#include "mirlib/ide/navigation/Checks.h"
#include "mirlib/ide/navigation/PhysicalRegisters.h"

namespace mirls {

static std::vector<NavigationLink> createLinks(ArrayRef<Reference> Refs) {
  std::vector<NavigationLink> Links;
  Links.reserve(Refs.size());
  for (Reference Ref : Refs)
    Links.push_back({Ref.getRange(), Ref.Occ->isDef() ? NavigationLink::Write
                                     : Ref.Occ->Role == SymbolRole::Use
                                         ? NavigationLink::Read
                                         : NavigationLink::Mention});
  return Links;
}

static std::vector<NavigationLink>
mergeLinks(std::vector<NavigationLink> Uses,
           ArrayRef<NavigationLink> Definitions) {
  llvm::append_range(Uses, Definitions);
  llvm::sort(Uses);
  return Uses;
}

static std::optional<RegisterValue>
findRegisterValue(const SourceFile &File, Reference Ref,
                  const AnalysisContext &Ctx) {
  if (!isPhysRegAccess(Ref))
    return std::nullopt;
  return computeRegisterValue(Ref, TargetInfo(File, Ctx));
}

bool navigationNeedsBackend(const SourceFile &File, Position Pos) {
  std::optional<Reference> Ref = findReferenceAt(File, Pos);
  return Ref && isPhysRegAccess(*Ref);
}

std::vector<NavigationLink> findDefinitions(const SourceFile &File,
                                            Position Pos,
                                            const AnalysisContext &Ctx) {
  if (std::optional<Reference> Ref = findReferenceAt(File, Pos)) {
    if (std::optional<RegisterValue> Value = findRegisterValue(File, *Ref, Ctx))
      return std::move(Value->Writes);
    return createLinks(findIndexedDefinitions(File, Pos));
  }
  std::optional<CheckSymbolLinks> Name = findCheckSymbolAt(File, Pos, {});
  return Name ? std::move(Name->Definitions) : std::vector<NavigationLink>();
}

std::vector<NavigationLink> findReferences(const SourceFile &File, Position Pos,
                                           bool IncludeDefinitions,
                                           const AnalysisContext &Ctx) {
  auto FilterDefinitions = [&](ArrayRef<NavigationLink> Definitions) {
    return IncludeDefinitions ? Definitions : ArrayRef<NavigationLink>();
  };
  if (std::optional<Reference> Ref = findReferenceAt(File, Pos)) {
    std::optional<RegisterValue> Value = findRegisterValue(File, *Ref, Ctx);
    if (Value)
      return mergeLinks(std::move(Value->Reads),
                        FilterDefinitions(Value->Writes));
    return createLinks(findIndexedReferences(File, Pos, IncludeDefinitions));
  }
  if (std::optional<CheckSymbolLinks> Name =
          findCheckSymbolAt(File, Pos, File.getSections()))
    return mergeLinks(std::move(Name->Uses),
                      FilterDefinitions(Name->Definitions));
  return {};
}

std::vector<NavigationLink> findHighlights(const SourceFile &File, Position Pos,
                                           const AnalysisContext &Ctx) {
  std::optional<Reference> Ref = findReferenceAt(File, Pos);
  if (!Ref) {
    std::optional<CheckSymbolLinks> Name =
        findCheckSymbolAt(File, Pos, File.getSectionAt(Pos.Line));
    return Name ? mergeLinks(std::move(Name->Uses), Name->Definitions)
                : std::vector<NavigationLink>();
  }
  if (Ref->getSymbol().Kind < SymbolKind::Global)
    return findReferences(File, Pos, true, Ctx);
  std::vector<Reference> LocalRefs;
  for (const Occurrence *O : Ref->getSymbol().Occurrences)
    LocalRefs.push_back({Ref->Sec, O});
  return createLinks(LocalRefs);
}

} // namespace mirls
