// Counts the live values at the spills of a function, between the register
// allocator and the rewriter.
#pragma once

#include "selectors/embedded/trace/SpillLineage.h"
#include "llvm/CodeGen/SlotIndexes.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace mirls {

/// A value is a virtual register as it was before allocation. It is live
/// wherever a register that was split from it, or its spill slot, is live.
class PressureCounter {
public:
  /// \p Allocator must be available.
  PressureCounter(const llvm::MachineFunction &MF,
                  const AllocatorState &Allocator, const InstrTable &Table);

  /// Sets the class, the counts and the calls of \p Record, for the value
  /// \p Original at \p MI.
  void fillRecord(const llvm::MachineInstr &MI, llvm::Register Original,
                  SpillRecord &Record);

private:
  using Segment = std::pair<llvm::SlotIndex, llvm::SlotIndex>;
  /// The sorted segment bounds of the values that compete for one class.
  struct ClassPressure {
    std::vector<llvm::SlotIndex> Starts, Ends;
    uint32_t AllocatableCount = 0;
  };

  const ClassPressure &getClassPressure(const llvm::TargetRegisterClass &Class);

  const llvm::MachineFunction &MF;
  const llvm::LiveIntervals &LIS;
  const InstrTable &Table;
  /// The sorted, disjoint segments of each value.
  llvm::DenseMap<llvm::Register, SmallVector<Segment, 2>> SegmentsByValue;
  llvm::DenseMap<const llvm::TargetRegisterClass *, ClassPressure> Pressures;
};

} // namespace mirls
