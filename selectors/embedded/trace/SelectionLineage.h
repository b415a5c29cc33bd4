#pragma once

#include "selectors/embedded/trace/IRTracker.h"
#include "selectors/embedded/trace/InstrTable.h"

namespace mirls {

/// Sets the lineages of \p Table, which has the instructions that a selector or
/// the IRTranslator made from \p IR. Some may remain unknown.
void attributeSelectedInstrs(const IRTracker &IR, InstrTable &Table);

} // namespace mirls
