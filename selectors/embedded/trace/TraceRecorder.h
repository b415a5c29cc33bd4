// Takes the snapshots of a TraceJob, under either pass manager.
#pragma once

#include "selectors/embedded/suspects/OutputChecker.h"
#include "selectors/embedded/trace/AsmCapture.h"
#include "selectors/embedded/trace/MachineTracker.h"
#include "selectors/embedded/trace/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DiagnosticHandler.h"
#include <functional>

namespace llvm {
class MachineBasicBlock;
class MachineModuleInfo;
} // namespace llvm

namespace mirls {

/// Methods that take a function do nothing if it is not tracked.
class TraceRecorder {
public:
  using SnapshotCallback = std::function<void(TraceSnapshot)>;

  explicit TraceRecorder(SnapshotCallback OnSnapshot)
      : OnSnapshot(std::move(OnSnapshot)) {}

  /// Creates the handler to install in the LLVMContext while passes run. It
  /// must not outlive the recorder.
  std::unique_ptr<llvm::DiagnosticHandler> createDiagnosticHandler();
  /// \p CanContinue is whether passes still run after a GlobalISel failure.
  void startRecording(const llvm::MachineModuleInfo &Info, bool CanContinue);

  /// See TraceJob::CheckOutput.
  void enableOutputChecks() { ChecksOutput = true; }

  /// These send a snapshot of the function's current state and start tracking
  /// it. \p ShouldPrint must be set if IR passes will take snapshots.
  void trackIRFunction(llvm::Function &F, bool ShouldPrint);
  void trackMachineFunction(llvm::MachineFunction &MF, bool ShouldVerify);
  /// Returns the tracked functions in the order in which tracking started.
  llvm::SmallVector<llvm::Function *> getTrackedFunctions() const;

  void runBeforePass(llvm::MachineFunction &MF, const PassName &Pass);
  /// Must be called after every pass. \p Allocator has the analyses that the
  /// pass left available.
  void runAfterPass(llvm::MachineFunction &MF, const PassName &Pass,
                    const AllocatorState &Allocator = {});
  /// Must be called after every IR pass. If \p ShouldSnapshot is set and the
  /// function changed, sends a snapshot.
  void runAfterIRPass(llvm::Function &F, const PassName &Pass,
                      bool ShouldSnapshot);
  /// Loop passes take turns on each loop, so they share one runAfterIRPass().
  /// This credits its changes to the first of them that erases an instruction.
  void runAfterLoopPass(llvm::Function &F, const PassName &Pass);
  void takeSnapshot(llvm::MachineFunction &MF, const PassName &LastPass);
  /// Ends the trace of \p MF with a snapshot of its MIR.
  void finishFunction(llvm::MachineFunction &MF, const PassName &LastPass);

  /// Ends the trace of \p MF because the verifier failed with \p Log.
  void recordVerifierFailure(llvm::MachineFunction &MF,
                             const PassName &LastPass, std::string Log);
  /// Returns and clears the errors that are not attached to a snapshot yet.
  std::vector<RecoverableError> takeErrors() {
    return std::exchange(Errors, {});
  }

  AsmCapture &getAsmCapture() { return Assembly; }
  void runBeforePrinter(llvm::MachineFunction &MF, const PassName &LastPass);
  /// Ends the trace of \p MF with a snapshot of its assembly.
  void runAfterPrinter(llvm::MachineFunction &MF, const PassName &Printer);

  /// Returns whether \p Pass needs runBeforePass().
  static bool usesDebugLocations(const PassName &Pass);

private:
  class RecordingDiagnosticHandler;

  struct FunctionState {
    explicit FunctionState(llvm::Function &F)
        : F(F), Tagger(F), Machine(Tagger) {}

    llvm::Function &F;
    InstrTagger Tagger;
    /// Null if the input is MIR.
    std::unique_ptr<IRTracker> IR;
    MachineTracker Machine;
    std::optional<PassName> ChangingLoopPass;
    OutputChecker Checker;
    /// True until the first snapshot of an instruction selector's output.
    bool IsInIR = false;
    /// True from a GlobalISel failure until SelectionDAG has selected the
    /// function.
    bool IsFallingBack = false;
    bool HasEnded = false;
    std::optional<llvm::hash_code> Fingerprint;
    unsigned NumInitialFixedSlots = 0;
    int StackObjectCount = 0;
    llvm::DenseMap<const llvm::MachineBasicBlock *, uint32_t> BlockIds;
    uint32_t NextBlockId = 0;
    /// See TraceSnapshot::PrintedInput.
    std::string PrintedInput;
    /// Accumulates LLVM's diagnostics until the next snapshot is sent.
    TraceSnapshot PendingSnapshot;
  };

  FunctionState *findState(const llvm::Function &F);
  FunctionState &createState(llvm::Function &F);
  void captureMIR(FunctionState &State, llvm::MachineFunction &MF);
  void sendSnapshot(FunctionState &State, const PassName &LastPass);
  void abortFunction(FunctionState &State, const PassName &FailedPass);
  void handleRemark(const Remark &R);

  SnapshotCallback OnSnapshot;
  const llvm::MachineModuleInfo *MMI = nullptr;
  bool CanContinueAfterFailure = false;
  bool ChecksOutput = false;
  llvm::MapVector<const llvm::Function *, std::unique_ptr<FunctionState>>
      FunctionStates;
  std::vector<RecoverableError> Errors;
  AsmCapture Assembly;
};

} // namespace mirls
