#pragma once

#include "mirlib/backend/Trace.h"

namespace mirls {

/// The source of an instruction: an index into
/// FunctionHandle::getInstructions(), or one of the constants in the `origin`
/// namespace.
using Origin = uint32_t;

namespace origin {
inline constexpr Origin Prologue = UINT32_MAX - 3;
inline constexpr Origin Epilogue = UINT32_MAX - 2;
/// The instruction derives from no single source instruction and is not part of
/// the prologue or epilogue.
inline constexpr Origin Added = UINT32_MAX - 1;
} // namespace origin

inline bool isSourceInstr(Origin InstrOrigin) {
  return InstrOrigin < origin::Prologue;
}

/// Keeps the cost linear for a long chain of folds into a value with many
/// users.
inline constexpr size_t MaxOriginSetSize = 64;

/// Adds \p NewOrigins to the sorted \p Origins, up to MaxOriginSetSize.
inline void mergeOrigins(llvm::SmallVectorImpl<Origin> &Origins,
                         ArrayRef<Origin> NewOrigins) {
  for (Origin NewOrigin : NewOrigins)
    if (auto *It = llvm::lower_bound(Origins, NewOrigin);
        Origins.size() < MaxOriginSetSize &&
        (It == Origins.end() || *It != NewOrigin))
      Origins.insert(It, NewOrigin);
}

/// The facts about an instruction that the register allocator inserted.
struct SpillInfo {
  SpillKind Kind = SpillKind::Spill;
  /// The source instruction that defines the value, or uses it if IsConstant.
  Origin Value = origin::Added;
  bool IsConstant = false;
  /// The spill slot with the user's name, such as `%stack.2`. Empty for a copy.
  std::string Slot;
  /// See SpillRecord.
  std::string RegisterClass;
  std::optional<uint32_t> LiveCount, AllocatableCount;
  /// The source instructions of the calls that the value is live across.
  std::vector<Origin> Calls;
};

/// How one instruction of a Listing was derived.
struct Derivation {
  /// The instructions of the previous listing that it was made from. Empty if
  /// it is new, as a prologue is.
  SmallVector<uint32_t, 2> Parents;
  /// The other source instructions that were merged into it, sorted.
  SmallVector<Origin, 0> MergedOrigins;
  /// For a constant or a reload: the other source instructions that use it.
  SmallVector<Origin, 0> SharingOrigins;
  /// Whether any step from its origin to it was inferred and not recorded.
  bool IsInferred = false;
  /// Null unless it is a spill, a reload or a live range split's copy.
  std::shared_ptr<const SpillInfo> Spill;
};

/// The state of one source instruction in a Listing.
struct SourceInstrOutcome {
  /// The indexes of the instructions that derive from it.
  SmallVector<uint32_t, 2> DerivedInstrs;
  /// If DerivedInstrs is empty: the source instructions that it was folded
  /// into, sorted.
  SmallVector<Origin, 2> FoldTargets;
  /// If both lists are empty: whether it was erased because its result was
  /// unused.
  bool IsDead = false;
};

} // namespace mirls
