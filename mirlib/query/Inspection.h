// The properties that LLVM computes for a parsed function, cached with its
// document.
#pragma once

#include "mirlib/backend/Inspect.h"
#include "mirlib/query/AnalysisContext.h"

namespace mirls {

using FactsPtr = std::shared_ptr<const FunctionFacts>;

/// Returns the facts of kind \p Kind for each of \p Functions, using the first
/// configuration of \p File. \p Functions must be in source order. No element
/// is null, but see FunctionFacts::IsValid.
std::vector<FactsPtr> inspectFunctions(const SourceFile &File,
                                       ArrayRef<const Section *> Functions,
                                       FactKind Kind,
                                       const AnalysisContext &Ctx);

inline FactsPtr inspectFunctions(const SourceFile &File,
                                 const Section &Function, FactKind Kind,
                                 const AnalysisContext &Ctx) {
  return inspectFunctions(File, ArrayRef<const Section *>{&Function}, Kind,
                          Ctx)[0];
}

/// Returns the facts of \p Function if they are available without a backend
/// job, and null otherwise.
FactsPtr findCachedFacts(const SourceFile &File, const Section &Function,
                         FactKind Kind, const AnalysisContext &Ctx);

} // namespace mirls
