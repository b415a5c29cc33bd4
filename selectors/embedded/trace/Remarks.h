// Extracts instruction selection failures from optimization remarks.
#pragma once

#include "mirlib/backend/Trace.h"

namespace llvm {
class DiagnosticInfoOptimizationBase;
class MachineFunction;
} // namespace llvm

namespace mirls {

using Remark = llvm::DiagnosticInfoOptimizationBase;

bool isGlobalISelFailure(const Remark &R);

/// \p FirstNumber is the number that the function's first machine instruction
/// gets in the next snapshot.
SelectionFailure createSelectionFailure(const Remark &R, uint32_t FirstNumber);

/// Updates \p Snapshot if \p R reports a FastISel failure.
void recordFastISelFallback(const Remark &R, TraceSnapshot &Snapshot);

/// Returns whether FastISel selects \p MF. If the target has no FastISel, LLVM
/// silently uses SelectionDAG instead.
bool usesFastISel(llvm::MachineFunction &MF);

} // namespace mirls
