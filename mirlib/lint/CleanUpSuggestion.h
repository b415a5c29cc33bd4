// Helpers for the rules that suggest a clean-up of `mirls simplify`.
#pragma once

#include "mirlib/lint/FileContext.h"
#include "mirlib/refactor/CleanUps.h"

namespace mirls {

/// Returns true if the file has a configuration and does not test the MIR
/// syntax itself.
bool canSuggestCleanUps(const FileContext &C);

/// Reports \p Message at the first function that the result of \p CreatePlan
/// would change. \p Key must hash every input of the plan other than the
/// function.
void suggestCleanUp(FileContext &C, CacheKey Key,
                    llvm::function_ref<CleanUpPlan(const Section &)> CreatePlan,
                    const Twine &Message);

} // namespace mirls
