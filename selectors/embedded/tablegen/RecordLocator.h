#pragma once

#include "mirlib/backend/TableGen.h"
#include "mirlib/syntax/TableGenOutline.h"
#include "selectors/embedded/tablegen/NewerSyntax.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class Record;
} // namespace llvm

namespace mirls {

/// Converts TableGen's source locations to TableGenLocation.
class RecordLocator {
public:
  /// TableGen must parse the text of \p Files in place, not a copy of it. \p
  /// OffsetMaps has the result of rewriteNewerTableGenSyntax() for each file.
  RecordLocator(ArrayRef<TableGenFile> Files,
                ArrayRef<TableGenOffsetMap> OffsetMaps);

  std::optional<TableGenLocation> findLocation(const char *Pointer) const;
  TableGenLocationList getLocations(const llvm::Record &Def);

private:
  using StatementList = std::vector<const TableGenStatement *>;

  const StatementList &getTopLevelDefms(StringRef Multiclass);
  const TableGenStatement *findTopLevelDefm(StringRef Multiclass,
                                            StringRef RecordName);

  ArrayRef<TableGenFile> Files;
  ArrayRef<TableGenOffsetMap> OffsetMaps;
  /// Maps the start of each file's text to the index of the file.
  std::map<const char *, uint32_t> FileIndexes;
  /// The statements of each file.
  std::vector<std::vector<TableGenStatement>> Outlines;
  /// For each multiclass, the statements that name it as a parent class.
  llvm::StringMap<StatementList> DirectUsers;
  llvm::StringMap<StatementList> TopLevelDefms;
};

} // namespace mirls
