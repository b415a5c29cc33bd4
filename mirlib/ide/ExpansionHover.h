#pragma once

#include "mirlib/ide/Hover.h"

namespace mirls {

/// Returns a hover that shows how the MIR or IR instruction at \p Pos is
/// lowered, or nullopt if there is no instruction at \p Pos.
std::optional<Hover>
getExpansionHover(const SourceFile &File, Position Pos,
                  const AnalysisContext &Ctx,
                  ArrayRef<std::string> WorkspaceDirectories = {});

} // namespace mirls
