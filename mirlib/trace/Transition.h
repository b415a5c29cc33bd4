// Relates two consecutive listings: the origin of each new instruction, and the
// outcome of each source instruction.
#pragma once

#include "mirlib/trace/DataFlow.h"
#include "mirlib/trace/Origin.h"

namespace mirls {

namespace origin {
/// A placeholder that is used only while assignOrigins() runs.
inline constexpr Origin Unknown = UINT32_MAX;
} // namespace origin

struct Transition {
  const DataFlow &OldFlow, &NewFlow;
  ArrayRef<Origin> OldOrigins;
  /// For each node of NewFlow: the node of OldFlow that it derives from, or
  /// NoNode. The initial values come from the backend.
  std::vector<uint32_t> Parents;
  /// Whether the initial Parents were recorded. Otherwise they come from debug
  /// locations, which may be stale.
  bool IsRecorded = false;
  /// Whether the transition includes prologue and epilogue insertion.
  bool LowersFrame = false;

  /// The origin of each node of NewFlow. assignOrigins() replaces those that
  /// are origin::Unknown.
  std::vector<Origin> Origins;
  /// Maps a node of OldFlow to the node of NewFlow that replaced it without
  /// deriving from it.
  llvm::DenseMap<uint32_t, uint32_t> Replacements{};
};

/// Infers the origins that the backend did not provide.
void assignOrigins(Transition &Step);

/// The part of assignOrigins() that handles frame lowering.
void assignFrameOrigins(Transition &Step);
/// Returns origin::Prologue if \p N has the frame-setup flag, and
/// origin::Epilogue if it has frame-destroy.
std::optional<Origin> getFrameFlagOrigin(const DataFlow::Node &N);

/// For each source instruction that has derived instructions in \p OldOutcomes
/// and none in \p NewOutcomes, determines whether it was folded, and into which
/// instructions.
void classifyErasedInstrs(
    const Transition &Step, ArrayRef<Derivation> NewDerivations,
    ArrayRef<SourceInstrOutcome> OldOutcomes,
    llvm::MutableArrayRef<SourceInstrOutcome> NewOutcomes);

/// Copies earlier folds and erasures from \p OldOutcomes to \p NewOutcomes. If
/// a fold target was itself folded, its own targets replace it.
void propagateFolds(ArrayRef<SourceInstrOutcome> OldOutcomes,
                    llvm::MutableArrayRef<SourceInstrOutcome> NewOutcomes);

} // namespace mirls
