// What an instruction was made from since the last snapshot.
#pragma once

#include "mirlib/backend/Trace.h"

namespace llvm {
class MachineBasicBlock;
} // namespace llvm

namespace mirls {

inline constexpr uint32_t NoIndex = UINT32_MAX;

struct Lineage {
  /// See InstrRecord. Empty if unknown.
  SmallVector<uint32_t, 2> Parents;
  bool IsInferred = false;
  /// True for a constant that no source instruction defines, and for a reload.
  bool BelongsToUsers = false;
  /// True for a PHI and for the COPYs that replace it.
  bool IsPHI = false;
  /// Set if the register allocator inserted the instruction.
  std::optional<SpillKind> AllocatorKind;
  /// An index into the SpillRecords of the next snapshot, or NoIndex.
  uint32_t SpillIndex = NoIndex;
  /// The equal instructions that tail merging replaced with this one: the block
  /// that each was in, which may dangle, and its number.
  SmallVector<std::pair<const llvm::MachineBasicBlock *, uint32_t>, 0>
      MergedTails;
  /// See InstrRecord.
  uint32_t RestoredTag = NoTag;

  bool isKnown() const { return !Parents.empty(); }
  uint32_t getFirstParent() const {
    return isKnown() ? Parents.front() : NoTag;
  }

  /// Returns the lineage of an instruction that only serves this one.
  Lineage getAuxiliary(bool ByInference) const {
    Lineage Result{.IsInferred = IsInferred || ByInference};
    if (isKnown())
      Result.Parents = {Parents.front()};
    return Result;
  }

  /// Records that the instruction of \p Other was merged into this one.
  void merge(const Lineage &Other) {
    constexpr size_t MaxParents = 32;
    // A constant's parent is only one of its users.
    if (!isKnown() || Other.BelongsToUsers)
      return;
    for (uint32_t Parent : Other.Parents)
      if (Parents.size() < MaxParents && !llvm::is_contained(Parents, Parent))
        Parents.push_back(Parent);
  }

  /// Makes the instruction, which a snapshot has numbered, its own parent.
  void restart(uint32_t Number) {
    Parents = {Number};
    IsInferred = false;
    SpillIndex = NoIndex;
    RestoredTag = NoTag;
  }

  /// Appends a record to \p Snapshot unless its tag says the same.
  void addRecord(TraceSnapshot &Snapshot, uint32_t InstrIndex,
                 ArrayRef<uint32_t> Users = {}) const {
    if (Parents.size() > 1 || IsInferred || !Users.empty() ||
        RestoredTag != NoTag || getFirstParent() != Snapshot.Tags[InstrIndex])
      Snapshot.Records.push_back({InstrIndex, ArrayRef(Parents).vec(),
                                  Users.vec(), IsInferred, RestoredTag});
  }
};

} // namespace mirls
