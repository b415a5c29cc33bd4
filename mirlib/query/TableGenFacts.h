// The records of a target's .td files in a checkout, cached until one of those
// files changes.
#pragma once

#include "mirlib/backend/TableGen.h"
#include "mirlib/query/AnalysisContext.h"
#include "mirlib/support/ResultCache.h"

namespace mirls {

/// The result of parsing one version of the .td files. Thread-safe.
class TableGenRecords : public TableGenResult {
public:
  TableGenRecords(TableGenResult Result, std::vector<TableGenFile> Files,
                  uint64_t VersionHash);

  bool isComplete() const { return !Error && !Failure; }
  uint64_t getHash() const { return VersionHash; }
  const ResultCache &getCache() const { return Cache; }

  /// Returns null if the .td files do not define names of \p Kind.
  std::shared_ptr<const NameList> getNames(NameKind Kind) const;
  const TableGenDefinition *findDefinition(NameKind Kind, StringRef Name) const;
  const TableGenOpcode *findOpcode(StringRef Name) const;

  const TableGenFile &getFile(TableGenLocation Location) const {
    return Files.at(Location.FileIndex);
  }
  Position getPosition(TableGenLocation Location) const;

private:
  std::vector<TableGenFile> Files;
  uint64_t VersionHash;
  ResultCache Cache;
  std::map<NameKind, std::shared_ptr<const NameList>> Names;
};

struct TableGenFacts {
  /// Null if there is no checkout or no such target in it. If ErrorMessage is
  /// set, these are the last complete records, or else those that precede the
  /// error.
  std::shared_ptr<const TableGenRecords> Records;
  /// The reason why the current files cannot be used, for the user.
  std::string ErrorMessage;
};

/// Identifies the .td files of one target.
struct TableGenTarget {
  std::string Checkout;
  /// Empty if there is no checkout or no such target in it.
  std::string MainPath;
};

/// Blocks while the files are parsed, which takes seconds. Concurrent callers
/// share one job.
TableGenFacts
getTableGenFacts(const TableGenTarget &Target, const AnalysisContext &Ctx,
                 TableGenJob::QueryKind Query = TableGenJob::Definitions);

/// Returns the last result of getTableGenFacts(), which may be outdated,
/// without blocking.
TableGenFacts findCachedTableGenFacts(const TableGenTarget &Target);

} // namespace mirls
