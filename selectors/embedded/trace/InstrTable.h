// A machine function's instructions between two passes, with the facts that are
// needed about them after they are erased.
#pragma once

#include "selectors/embedded/trace/Lineage.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirls {

struct TrackedInstr {
  /// These pointers dangle once the next pass erases their objects.
  llvm::MachineInstr *MI = nullptr;
  const llvm::MachineBasicBlock *Block = nullptr, *SingleSuccessor = nullptr;
  const llvm::DILocation *Tag = nullptr;
  /// The first memory operand, or null. The function owns it.
  const llvm::MachineMemOperand *MemOperand = nullptr;
  const llvm::MCInstrDesc *Desc = nullptr;
  uint32_t FirstRegister = 0, NumDefs = 0, NumUses = 0;
  /// A hash of all registers and immediates.
  uint32_t OperandHash = 0;
  Lineage History;

  unsigned getOpcode() const { return Desc->getOpcode(); }
  bool isCopy() const { return getOpcode() == llvm::TargetOpcode::COPY; }
};

/// Debug instructions are not tracked.
class InstrTable {
public:
  InstrTable() = default;
  /// The lineages are unknown.
  explicit InstrTable(llvm::MachineFunction &MF);

  uint32_t size() const { return Instrs.size(); }
  TrackedInstr &operator[](uint32_t Index) { return Instrs[Index]; }
  const TrackedInstr &operator[](uint32_t Index) const { return Instrs[Index]; }
  auto begin() { return Instrs.begin(); }
  auto end() { return Instrs.end(); }

  /// Returns the explicit defs of instruction \p Index.
  ArrayRef<llvm::Register> getDefs(uint32_t Index) const {
    return {Registers.data() + Instrs[Index].FirstRegister,
            Instrs[Index].NumDefs};
  }
  /// Returns the virtual registers that it reads, or the source of a COPY.
  ArrayRef<llvm::Register> getUses(uint32_t Index) const {
    return {getDefs(Index).end(), Instrs[Index].NumUses};
  }
  /// Returns the index of the instruction at the address \p MI, or NoIndex.
  uint32_t findIndex(const llvm::MachineInstr *MI) const;

  /// If \p MF has the same instructions and tags in the same order, rereads
  /// their operands and returns true.
  bool refresh(llvm::MachineFunction &MF);

  /// Marks the instructions, so that wasMarked() tells them from later ones
  /// that reuse their addresses.
  void markInstrs();
  static bool wasMarked(const llvm::MachineInstr &MI);

private:
  void readOperands(TrackedInstr &Instr);

  std::vector<TrackedInstr> Instrs;
  std::vector<llvm::Register> Registers;
  /// Computed on first use.
  mutable llvm::DenseMap<const llvm::MachineInstr *, uint32_t> Indexes;
};

} // namespace mirls
