// Compares the instructions before and after one machine pass, and finds what
// each new one was made from.
#pragma once

#include "selectors/embedded/trace/InstrTable.h"
#include "llvm/ADT/BitVector.h"

namespace mirls {

class IRTracker;

class PassDiff {
public:
  /// Copies the lineages of the instructions that survived to \p New.
  PassDiff(const InstrTable &Old, InstrTable &New);

  /// Sets the lineages that are unknown, where the evidence is sufficient.
  /// \p IR may be null.
  void attributeNewInstrs(const IRTracker *IR);

  /// Gives the new instruction \p I the lineage of the old one \p OldIdx.
  void setSource(uint32_t I, uint32_t OldIdx);
  bool isErased(uint32_t OldIdx) const {
    return OldIdx != NoIndex && Survivors[OldIdx] == NoIndex;
  }
  /// Whether \p OldIdx was erased and no new instruction derives from it.
  bool isDropped(uint32_t OldIdx) const {
    return isErased(OldIdx) && !HasChild[OldIdx];
  }
  bool isCreated(uint32_t I) const { return IsCreated[I]; }
  /// Returns the old instruction that \p I is or replaces, or NoIndex.
  uint32_t getSource(uint32_t I) const { return Sources[I]; }
  /// Returns the old instruction whose tag \p I has, or NoIndex.
  uint32_t findTagged(uint32_t I) const;
  /// Returns the old instructions that define the virtual register \p Reg.
  ArrayRef<uint32_t> getOldDefs(llvm::Register Reg) const;
  /// Returns the erased instructions of \p MBB, in order.
  ArrayRef<uint32_t> getErasedInstrs(const llvm::MachineBasicBlock *MBB) const;

  const InstrTable &Old;
  InstrTable &New;
  /// The instructions that the pass created, in order.
  std::vector<uint32_t> CreatedInstrs;
  std::vector<uint32_t> ErasedInstrs;

private:
  /// Bounds the search through the COPYs between a def and its user.
  static constexpr int MaxCopyChainDepth = 8;

  uint32_t findUniqueOldDef(llvm::Register Reg) const;
  uint32_t findReplacedDef(uint32_t I) const;
  uint32_t findMemorySource(uint32_t I, uint32_t Combined) const;
  uint32_t findRematerialized(uint32_t I, uint32_t User) const;
  bool keepsTag(uint32_t I, uint32_t Tagged, uint32_t ReplacedDef) const;
  void mergeErased(uint32_t I, uint32_t OldIdx);
  void attributeCreated(uint32_t I);
  bool isConvertedPHI(uint32_t I, int Depth = 0) const;
  void matchReplacedOperands(uint32_t User);
  void matchPropagatedConstant(uint32_t I);
  void matchReassociated(uint32_t I);
  const llvm::MachineBasicBlock *findTailBlock(uint32_t OldIdx) const;
  void mergeTailInstr(uint32_t I, uint32_t Erased);
  uint32_t matchMergedTail(uint32_t Erased, ArrayRef<uint32_t> KeptEnds);
  void matchMergedTails();
  uint32_t findDuplicatedBranch(uint32_t I) const;
  void matchDuplicatedTails();
  void inheritFromUsers();
  void attributeBranch(uint32_t I, const IRTracker *IR);
  void attributeRemaining(uint32_t I);
  void assignConstantsToPHIs();
  uint32_t findNewDef(llvm::Register Reg) const;

  /// For each new instruction, and for each old one: its counterpart.
  std::vector<uint32_t> Sources, Survivors;
  llvm::BitVector IsCreated, HasChild;
  /// For each old instruction: how many created instructions, other than
  /// jumps, have its tag.
  std::vector<uint32_t> TagCounts;
  llvm::DenseMap<const llvm::DILocation *, uint32_t> OldIndexesByTag;
  llvm::DenseMap<const llvm::MachineMemOperand *, uint32_t> ErasedAccesses;
  llvm::DenseMap<const llvm::MachineBasicBlock *, SmallVector<uint32_t, 4>>
      ErasedInstrsByBlock;
  /// Indexed by virtual register. Computed on first use.
  mutable std::vector<SmallVector<uint32_t, 1>> OldDefs;
};

} // namespace mirls
