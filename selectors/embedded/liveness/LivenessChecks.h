// Compares a function's liveness flags and live-in lists with its instructions.
// The function need not pass the machine verifier.
#pragma once

#include "selectors/embedded/liveness/UnitMap.h"
#include "selectors/embedded/suspects/WarningList.h"

namespace mirls {

using OperandSet = llvm::DenseSet<const llvm::MachineOperand *>;

/// Adds the warnings of all the checks below.
void checkLiveness(const llvm::MachineFunction &MF, WarningList &Warnings);

/// Finds the `killed`, `dead` and `undef` flags that end a value which is still
/// needed, and the live-ins that a predecessor does not provide. Returns the
/// reads for which it has reported a flag.
OperandSet checkFlagsAndLiveIns(const llvm::MachineFunction &MF,
                                const UnitMap &Units, WarningList &Warnings);

/// Finds the reads of virtual registers' lanes that no def reaches, other than
/// \p ExplainedReads.
void checkLanes(const llvm::MachineFunction &MF,
                const OperandSet &ExplainedReads, WarningList &Warnings);

void checkEarlyClobbers(const llvm::MachineFunction &MF, const UnitMap &Units,
                        WarningList &Warnings);

} // namespace mirls
