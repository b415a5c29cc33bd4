#include "mirlib/lint/Baseline.h"
#include "llvm/ADT/Sequence.h"

namespace mirls {

/// Returns the lines of \p File without line endings, which git may have
/// converted.
static std::vector<StringRef> getLinesWithoutEndings(const SourceFile &File) {
  std::vector<StringRef> Lines;
  for (uint32_t Line : llvm::seq_inclusive(0U, File.getEndPosition().Line))
    Lines.push_back(File.getLine(Line));
  return Lines;
}

/// Returns the number of \p Line in the old file, or std::nullopt if \p Changes
/// add or modify that line.
static std::optional<uint32_t> mapToOldLine(uint32_t Line,
                                            ArrayRef<LineChange> Changes) {
  const LineChange *NextChange =
      llvm::partition_point(Changes, [&](const LineChange &Change) {
        return Change.NewBegin <= Line;
      });
  if (NextChange == Changes.begin())
    return Line;
  const LineChange &PrevChange = *std::prev(NextChange);
  if (Line < PrevChange.NewEnd)
    return std::nullopt;
  return Line - PrevChange.NewEnd + PrevChange.OldEnd;
}

Baseline::Baseline(SourceFile::Ptr OldFile, ArrayRef<Diagnostic> OldFindings)
    : OldFile(std::move(OldFile)) {
  for (const Diagnostic &Diag : OldFindings)
    OldDiags.emplace(Diag.Loc.Begin, Diag.Rule, Diag.Level);
}

ArrayRef<LineChange>
Baseline::getChanges(const SourceFile::Ptr &NewFile) const {
  if (std::exchange(DiffedFile, NewFile) != NewFile)
    Changes = diffLines(getLinesWithoutEndings(*OldFile),
                        getLinesWithoutEndings(*NewFile));
  return Changes;
}

bool Baseline::isChangedLine(const SourceFile::Ptr &NewFile,
                             uint32_t Line) const {
  return !mapToOldLine(Line, getChanges(NewFile));
}

bool Baseline::isKnown(const SourceFile::Ptr &NewFile,
                       const Diagnostic &Diag) const {
  const Position Start = Diag.Loc.Begin;
  const std::optional<uint32_t> Line =
      mapToOldLine(Start.Line, getChanges(NewFile));
  return Line &&
         OldDiags.contains({{*Line, Start.Column}, Diag.Rule, Diag.Level});
}

} // namespace mirls
