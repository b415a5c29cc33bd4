// Collects the InstrWarnings of a function, and converts its pointers to
// indexes.
#pragma once

#include "mirlib/backend/InstrWarning.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirls {

class WarningList {
public:
  explicit WarningList(const llvm::MachineFunction &MF) : MF(MF) {}

  /// The returned reference is valid until the next warning is added.
  InstrWarning &addWarning(InstrWarning Warning) {
    return Warnings.emplace_back(std::move(Warning));
  }
  InstrWarning &addWarning(InstrWarning::WarningKind Kind,
                           const llvm::MachineOperand &MO) {
    return addWarning({Kind, getIndex(*MO.getParent()), MO.getOperandNo()});
  }

  uint32_t getIndex(const llvm::MachineInstr &MI) { return lookupIndex(&MI); }
  uint32_t getIndex(const llvm::MachineBasicBlock &MBB) {
    return lookupIndex(&MBB);
  }
  /// Returns the MIR spelling of \p Reg, with its `$`.
  std::string getRegisterName(llvm::MCRegister Reg) const;

  std::vector<InstrWarning> takeWarnings() { return std::move(Warnings); }

private:
  uint32_t lookupIndex(const void *InstrOrBlock);

  const llvm::MachineFunction &MF;
  std::vector<InstrWarning> Warnings;
  /// Filled on first use, because most functions have no warning.
  llvm::DenseMap<const void *, uint32_t> Indexes;
};

} // namespace mirls
