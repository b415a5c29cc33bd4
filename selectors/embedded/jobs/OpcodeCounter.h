#pragma once

#include "mirlib/backend/OpcodeChanges.h"
#include "mirlib/backend/Trace.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirls {

/// A MachinePassObserver that implements LlcJob::RecordsOpcodeChanges.
class OpcodeCounter {
public:
  void operator()(const llvm::MachineFunction &MF, const PassName &Pass);
  std::set<OpcodeChange> takeChanges() { return Recorder.takeChanges(); }

private:
  OpcodeChangeRecorder Recorder;
  /// Most passes change no opcode, and comparing these is faster than counting.
  llvm::StringMap<std::vector<unsigned>> OpcodesByFunction;
};

} // namespace mirls
