#pragma once

#include "mirlib/source/SourceFile.h"
#include "mirlib/support/Diagnostic.h"
#include "mirlib/support/Diff.h"
#include <set>

namespace mirls {

/// An earlier revision of a file with its findings, for --since. Not
/// thread-safe.
class Baseline {
public:
  Baseline(SourceFile::Ptr OldFile, ArrayRef<Diagnostic> OldFindings);

  /// Whether \p Line of \p NewFile differs from the earlier revision.
  bool isChangedLine(const SourceFile::Ptr &NewFile, uint32_t Line) const;
  /// Whether \p Diag is on an unchanged line that had that finding already.
  bool isKnown(const SourceFile::Ptr &NewFile, const Diagnostic &Diag) const;

private:
  ArrayRef<LineChange> getChanges(const SourceFile::Ptr &NewFile) const;

  SourceFile::Ptr OldFile;
  /// The key excludes the message, which may contain counts or RUN line
  /// numbers.
  std::set<std::tuple<Position, std::string, Severity>> OldDiags;
  /// The cached diff from OldFile to DiffedFile.
  mutable std::vector<LineChange> Changes;
  mutable SourceFile::Ptr DiffedFile;
};

} // namespace mirls
