// Infers how far a machine function has already been lowered.
#pragma once

#include "mirlib/trace/DefaultPipeline.h"

namespace mirls {

enum class LoweringState {
  Generic,
  Legalized,
  RegBankSelected,
  /// The function has virtual registers and is in SSA form.
  Selected,
  OutOfSSA,
  Allocated,
  /// The function has a prologue and no frame indices.
  FrameLowered,
};

bool isGenericFunction(const Document &Function);

/// Tests often omit the machine function properties. If \p Function is
/// ambiguous, the state is inferred from \p FirstPass, the first pass that its
/// RUN line runs, which may be empty.
LoweringState inferLoweringState(const Document &Function, StringRef FirstPass,
                                 const DefaultPipeline &Pipeline);

LoweringState getStateAfterPass(LoweringState OldState, StringRef Pass,
                                const DefaultPipeline &Pipeline);

/// Returns the index in \p Pipeline of the first pass that has not run on a
/// function in \p State.
std::optional<size_t> findStartPass(LoweringState State,
                                    const DefaultPipeline &Pipeline);

} // namespace mirls
