// Finds the definitions and references of the symbol at a position, within one
// file.
#pragma once

#include "mirlib/ide/navigation/NavigationLink.h"
#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Returns whether navigation at \p Pos needs the backend's target tables,
/// which is true only for physical registers.
bool navigationNeedsBackend(const SourceFile &File, Position Pos);

// The following three functions return their results in source order.
std::vector<NavigationLink> findDefinitions(const SourceFile &File,
                                            Position Pos,
                                            const AnalysisContext &Ctx);
std::vector<NavigationLink> findReferences(const SourceFile &File, Position Pos,
                                           bool IncludeDefinitions,
                                           const AnalysisContext &Ctx);
/// Returns the references and definitions of the symbol at \p Pos. Editors
/// request this on every cursor move, so a file-scope symbol is searched only
/// in the current document.
std::vector<NavigationLink> findHighlights(const SourceFile &File, Position Pos,
                                           const AnalysisContext &Ctx);

} // namespace mirls
