// The phases of a reduction. Each replaces the reducer's best candidate.
#pragma once

#include "mirlib/refactor/reduce/Reducer.h"

namespace mirls {

// ReduceIR.cpp

/// Reduces an IR module. Returns the reason if the linked LLVM cannot transform
/// it, and otherwise an empty string.
std::string reduceIRModule(Reducer &R);
/// Replaces the CPU and feature attributes with flags, and reduces those.
void moveSubtargetToFlags(Reducer &R);
/// Reduces the IR section of a MIR file.
void reduceIRSection(Reducer &R);

// ReduceMIR.cpp

void reduceMIRFile(Reducer &R);

// ReduceFlags.cpp

/// Removes the flags that select neither the target nor the passes.
void reduceLlcFlags(Reducer &R);
/// Removes the entries of -mattr and the -mcpu that \p UserFlags do not have.
/// If \p KeepsEnabledFeatures is set, removes only disabled features.
void reduceSubtargetFlags(Reducer &R, const LlcFlags &UserFlags,
                          bool KeepsEnabledFeatures);

// StartBeforePass.cpp

/// Replaces the input with the MIR that the failing pass receives, if the
/// failure can be reproduced from that. Otherwise returns the reason.
std::string startBeforeFailingPass(Reducer &R);

} // namespace mirls
