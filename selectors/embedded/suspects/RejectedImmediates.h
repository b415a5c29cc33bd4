#pragma once

#include "selectors/embedded/suspects/WarningList.h"

namespace mirls {

/// A target's verifier rejects an instruction without naming an operand. Adds a
/// RejectedImmediate warning for the immediate of \p MI, or else the pair of
/// immediates, whose replacement makes it accept \p MI.
void findRejectedImmediates(llvm::MachineInstr &MI, WarningList &Warnings);

} // namespace mirls
