#include "selectors/embedded/tablegen/RecordLocator.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace mirls {

RecordLocator::RecordLocator(ArrayRef<TableGenFile> Files,
                             ArrayRef<TableGenOffsetMap> OffsetMaps)
    : Files(Files), OffsetMaps(OffsetMaps) {
  Outlines.reserve(Files.size());
  for (auto [Index, File] : enumerate(Files)) {
    FileIndexes[File.Text.data()] = Index;
    for (const TableGenStatement &Statement :
         Outlines.emplace_back(parseTableGenOutline(File.Text)))
      if (Statement.Kind == TableGenStatement::Defm ||
          Statement.Kind == TableGenStatement::Multiclass)
        for (StringRef Parent : Statement.ParentClasses)
          DirectUsers[Parent].push_back(&Statement);
  }
}

std::optional<TableGenLocation>
RecordLocator::findLocation(const char *Pointer) const {
  auto NextIt = FileIndexes.upper_bound(Pointer);
  if (NextIt == FileIndexes.begin())
    return std::nullopt;
  const auto [Begin, Index] = *std::prev(NextIt);
  if (!containsCursor(Files[Index].Text, Pointer))
    return std::nullopt;
  return TableGenLocation{
      Index, getOriginalOffset(OffsetMaps[Index], Pointer - Begin)};
}

/// Returns the `defm` statements outside any multiclass that instantiate \p
/// Multiclass, directly or indirectly.
const RecordLocator::StatementList &
RecordLocator::getTopLevelDefms(StringRef Multiclass) {
  auto [It, IsNew] = TopLevelDefms.try_emplace(Multiclass);
  if (!IsNew)
    return It->second;
  SetVector<StringRef> Worklist;
  Worklist.insert(Multiclass);
  for (size_t I = 0; I < Worklist.size(); ++I)
    for (const TableGenStatement *User : DirectUsers[Worklist[I]])
      if (User->Kind == TableGenStatement::Multiclass)
        Worklist.insert(User->Name);
      else if (!User->EnclosingMulticlass.empty())
        Worklist.insert(User->EnclosingMulticlass);
      else if (!is_contained(It->second, User))
        It->second.push_back(User);
  return It->second;
}

/// Returns the instantiation of \p Multiclass whose name is the longest
/// substring of \p RecordName, or null unless there is exactly one.
const TableGenStatement *RecordLocator::findTopLevelDefm(StringRef Multiclass,
                                                         StringRef RecordName) {
  const StatementList &Defms = getTopLevelDefms(Multiclass);
  if (Defms.size() == 1)
    return Defms.front();
  const TableGenStatement *Best = nullptr;
  bool IsAmbiguous = false;
  for (const TableGenStatement *Defm : Defms)
    if ((!Best || Defm->Name.size() >= Best->Name.size()) &&
        RecordName.contains(Defm->Name)) {
      IsAmbiguous = Best && Defm->Name.size() == Best->Name.size();
      Best = Defm;
    }
  return IsAmbiguous ? nullptr : Best;
}

static const char *getNameOrKeyword(const TableGenStatement &Statement) {
  return (Statement.Name.empty() ? Statement.Text : Statement.Name).data();
}

TableGenLocationList RecordLocator::getLocations(const Record &Def) {
  TableGenLocationList Locations;
  StringRef Multiclass;
  for (SMLoc Loc : Def.getLoc()) {
    const std::optional<TableGenLocation> Location =
        findLocation(Loc.getPointer());
    if (!Location)
      continue;
    const TableGenStatement *Statement =
        findNodeAt(Outlines[Location->FileIndex], Loc.getPointer());
    Multiclass = Statement ? Statement->EnclosingMulticlass : "";
    // TableGen locates a `defm` at its parent class, not at its name.
    Locations.push_back(Statement
                            ? findLocation(getNameOrKeyword(*Statement)).value()
                            : *Location);
  }
  // TableGen omits the `defm` that resolves a `foreach` or an `if` of a
  // multiclass, and most of RISC-V's pseudos are defined in one.
  if (!Multiclass.empty())
    if (const auto *Defm = findTopLevelDefm(Multiclass, Def.getName()))
      Locations.push_back(findLocation(getNameOrKeyword(*Defm)).value());
  return Locations;
}

} // namespace mirls
