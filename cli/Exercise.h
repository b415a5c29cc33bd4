// A uniform interface to the editor features, for running them without an
// editor.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

struct ExercisedFeature {
  StringRef Name;
  /// If false, the feature applies to the whole file and ignores the position.
  bool IsPositional;
  /// Returns every range in the feature's result.
  std::vector<Range> (*Run)(const SourceFile &, Position,
                            const AnalysisContext &);
};

ArrayRef<ExercisedFeature> getExercisedFeatures();

/// Returns the start of each token, including those in comments, and the end of
/// each line.
std::vector<Position> collectTokenPositions(const SourceFile &File);

/// Returns true if both ends of \p Loc are valid positions in \p File, and in
/// order.
bool isRangeInFile(Range Loc, const SourceFile &File);

} // namespace mirls
