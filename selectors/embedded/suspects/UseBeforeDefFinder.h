// Finds uses of virtual registers that no def reaches. The machine verifier
// detects them only outside the entry block, and only if liveness is tracked.
#pragma once

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineDominators.h"
#include <optional>

namespace mirls {

class UseBeforeDefFinder {
public:
  explicit UseBeforeDefFinder(const llvm::MachineFunction &MF);

  /// Returns the indices of the operands of \p MI that are used before their
  /// def. Each register is reported once per function. Must be called for every
  /// instruction in layout order.
  llvm::SmallVector<unsigned, 2> visitInstr(const llvm::MachineInstr &MI);

private:
  bool isUseBeforeDef(const llvm::MachineInstr &MI, llvm::Register Reg);

  const llvm::MachineFunction &MF;
  llvm::BitVector DefinedRegs, ReportedRegs;
  std::optional<llvm::MachineDominatorTree> Dominators;
};

} // namespace mirls
