#pragma once

#include "mirlib/ide/navigation/NavigationLink.h"
#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Returns the opcode of each instruction, and the label of each block, before
/// which the register at \p Pos or an overlapping register is live. The result
/// is in source order, and empty if LLVM cannot parse the function.
std::vector<NavigationLink> findLiveRange(const SourceFile &File, Position Pos,
                                          const AnalysisContext &Ctx);

} // namespace mirls
