// Computes where each unit of the virtual and physical registers is live, from
// the instructions alone.
//
// LiveIntervals and LiveVariables need a function that passes the verifier, and
// trust the live-in lists or rewrite the flags that are to be checked.
// LivePhysRegs and LiveRegUnits cover one block and no virtual register.
#pragma once

#include "selectors/embedded/liveness/UnitMap.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineBasicBlock.h"

namespace mirls {

/// The read that makes a unit live.
struct RegisterRead {
  const llvm::MachineInstr *Instr = nullptr;
  llvm::Register Reg;
  /// Null for a restored callee-saved register, which a return reads without an
  /// operand.
  const llvm::MachineOperand *Operand = nullptr;
};

/// Returns whether \p MO reads a value from before its instruction or bundle.
/// The operands of a PHI are read in the predecessors instead.
bool isExternalRead(const llvm::MachineOperand &MO);

/// Ignores `killed`, `dead` and the live-in lists. Each unit is solved when it
/// is first queried. The function need not pass the machine verifier.
class Liveness {
public:
  /// \p MF and \p Units must outlive this object.
  Liveness(const llvm::MachineFunction &MF, const UnitMap &Units);

  /// These return a read of the value that \p U has at the start or the end of
  /// \p MBB, or null if \p U is not live there. They prefer the read of the
  /// widest register.
  const RegisterRead *findLiveInRead(const llvm::MachineBasicBlock &MBB,
                                     Unit U);
  const RegisterRead *findLiveOutRead(const llvm::MachineBasicBlock &MBB,
                                      Unit U);

  /// Maps each live unit to the widest register through which it is read.
  using LiveUnits = llvm::DenseMap<Unit, llvm::Register>;
  /// These return the units that are live at the start or the end of each
  /// block, indexed by block number.
  std::vector<LiveUnits> computeLiveIns();
  std::vector<LiveUnits> computeLiveOuts();
  /// Converts \p Live from the units that are live after \p Bundle to those
  /// that are live before it.
  void stepBackward(const llvm::MachineInstr &Bundle, LiveUnits &Live) const;

  /// Returns the fewest registers that cover \p Live, sorted. None is wider
  /// than the register that is read.
  std::vector<llvm::Register> getRegisters(const LiveUnits &Live) const;

private:
  using BlockReads = llvm::SmallDenseMap<const llvm::MachineBasicBlock *,
                                         const RegisterRead *>;
  struct ExposedRead {
    const llvm::MachineBasicBlock *MBB;
    RegisterRead Read;
    /// Whether the read is at the end of MBB. Otherwise no def precedes it.
    bool IsAtEnd;
  };
  struct UnitState {
    std::vector<ExposedRead> Reads;
    BlockReads LiveIn, LiveOut;
    bool IsSolved = false;
  };

  void scanBlock(const llvm::MachineBasicBlock &MBB);
  void addRead(Unit U, const ExposedRead &Read);
  void addPHIReads(const llvm::MachineInstr &PHI);
  void addReturnReads(const llvm::MachineBasicBlock &MBB);
  bool isOverwritten(const llvm::MachineBasicBlock &MBB, Unit U) const;
  unsigned getWidthRank(llvm::Register Reg) const;
  const UnitState *solveUnit(Unit U);
  std::vector<LiveUnits> computeLiveUnits(BlockReads UnitState::*Boundary);

  const llvm::MachineFunction &MF;
  const UnitMap &Units;
  /// Has only the units that may be live at a block boundary.
  llvm::DenseMap<Unit, std::unique_ptr<UnitState>> States;
  /// The block number and the unit of each def.
  llvm::DenseSet<std::pair<int, Unit>> Defs;
  /// The distinct register masks of each block.
  std::vector<llvm::SmallVector<const uint32_t *, 1>> RegMasks;
};

} // namespace mirls
