#pragma once

#include "mirlib/backend/Inspect.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirls {

/// Populates the fields of \p Facts for FactKind::Liveness.
void addLiveRanges(FunctionFacts &Facts, const llvm::MachineFunction &MF);

} // namespace mirls
