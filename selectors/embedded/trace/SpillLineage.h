// Finds the value of each spill, reload and copy that a register allocator
// inserts, and the register pressure there.
#pragma once

#include "selectors/embedded/trace/PassLineage.h"
#include "llvm/ADT/IntEqClasses.h"

namespace llvm {
class LiveIntervals;
class LiveStacks;
class VirtRegMap;
} // namespace llvm

namespace mirls {

/// The analyses that an allocator leaves for the rewriter. All are null for the
/// fast allocator, and if no rewriter follows.
struct AllocatorState {
  const llvm::VirtRegMap *VRM = nullptr;
  const llvm::LiveIntervals *LIS = nullptr;
  const llvm::LiveStacks *Stacks = nullptr;

  bool isAvailable() const { return VRM && LIS && Stacks; }
};

/// After coalescing, a virtual register holds several values. This remembers
/// which of them were PHIs.
class EliminatedPHIs {
public:
  /// Notes the PHIs that \p Diff replaces and the COPYs that it coalesces.
  void update(const PassDiff &Diff);
  /// Returns the PHI that defined \p Reg at the start of \p MBB, or null.
  const Lineage *findPHI(const llvm::MachineBasicBlock &MBB,
                         llvm::Register Reg) const;

private:
  llvm::DenseMap<const llvm::MachineBasicBlock *,
                 SmallVector<std::pair<llvm::Register, Lineage>, 0>>
      PHIsByBlock;
  llvm::IntEqClasses CoalescedRegisters;
  unsigned RegisterCount = 0;
};

/// Sets the lineages of the spills, reloads and copies that \p Diff created,
/// and appends their records, without InstrIndex, to \p Records.
void attributeSpills(PassDiff &Diff, const AllocatorState &Allocator,
                     const EliminatedPHIs &PHIs,
                     std::vector<SpillRecord> &Records);

} // namespace mirls
