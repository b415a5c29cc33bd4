#pragma once

#include "mirlib/ide/Why.h"

namespace mirls {

/// Sets WhyStep::Patterns of each step in \p Entries that a selector's match
/// table can have performed, if findCheckout() finds one. May block for
/// seconds. Returns the error in the .td files, or an empty string.
std::string
addPatternCandidates(const SourceFile &File, const Expansion &Exp,
                     llvm::MutableArrayRef<WhyEntry> Entries,
                     const AnalysisContext &Ctx,
                     ArrayRef<std::string> WorkspaceDirectories = {});

} // namespace mirls
