// Finds the instructions that a constant or a reload belongs to.
#pragma once

#include "selectors/embedded/trace/InstrTable.h"

namespace mirls {

/// Whether instruction \p Index defines a virtual register from immediates,
/// symbols, frame indexes and other such constants only.
bool isConstantMaterialization(const InstrTable &Table, uint32_t Index);

/// For each instruction whose lineage has BelongsToUsers, returns the other
/// instructions that read its result, directly or through such instructions.
llvm::DenseMap<uint32_t, SmallVector<uint32_t, 2>>
findValueUsers(const InstrTable &Table);

} // namespace mirls
