// Finds the failures of llc on a module, and selects the one to reduce.
#pragma once

#include "mirlib/refactor/reduce/Reducer.h"

namespace mirls {

/// Each failing function costs another run of llc on the rest of the module.
inline constexpr unsigned MaxFailingFunctions = 10;

struct FailureSearch {
  /// An input that reproduces Goal. Unset if no failure was selected.
  std::optional<Candidate> Input;
  LlcResult InputResult;
  ReductionGoal Goal;
  /// All failures that were found, with distinct signatures.
  std::vector<LlcFailure> Failures;
  /// Whether the search stopped at MaxFailingFunctions.
  bool IsIncomplete = false;
};

/// Selects the first failure that is in \p Function, unless that is empty, and
/// whose output matches \p Pattern, unless that is null. Fails if llc rejects
/// \p Input or does not terminate.
llvm::Expected<FailureSearch> searchFailures(const Candidate &Input,
                                             StringRef Function,
                                             const llvm::Regex *Pattern,
                                             const AnalysisContext &Ctx);

} // namespace mirls
