// Records, in a worker, the C++ stack at which LLVM creates or rewrites each
// machine instruction.
#pragma once

#include "mirlib/backend/Stacks.h"
#include <nlohmann/json.hpp>

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrEvent, InstrIndex, Kind, StackIndex)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrEventLog, Events, Stacks)

/// Records up to \p MaxDepth frames of each stack for the rest of the process,
/// or nothing if that is 0.
void startRecordingStacks(uint32_t MaxDepth);

/// Call it directly from the wrapper of LLVM's function, with the wrapper's
/// \p ReturnAddress, at which the stack starts.
void recordInstrStack(const llvm::MachineInstr *MI, InstrEvent::EventKind Kind,
                      void *ReturnAddress);

/// Returns the events of the instructions of \p MF since the previous call.
InstrEventLog takeInstrEvents(const llvm::MachineFunction &MF);

} // namespace mirls
