#include "selectors/embedded/trace/TraceRecorder.h"
#include "mirlib/backend/PassRoles.h"
#include "selectors/embedded/stacks/StackRecorder.h"
#include "selectors/embedded/trace/Fingerprint.h"
#include "selectors/embedded/trace/IREdits.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;

namespace mirls {

static RecoverableError createError(const DiagnosticInfo &Info) {
  RecoverableError Result;
  raw_string_ostream MessageStream(Result.Message),
      ContextStream(Result.PassContext);
  DiagnosticPrinterRawOStream Printer(MessageStream);
  if (const auto *SourceDiag = dyn_cast<DiagnosticInfoSrcMgr>(&Info))
    MessageStream << SourceDiag->getSMDiag().getMessage();
  else
    Info.print(Printer);
  if (const auto *InnermostEntry =
          static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState()))
    InnermostEntry->print(ContextStream);
  return Result;
}

class TraceRecorder::RecordingDiagnosticHandler : public DiagnosticHandler {
public:
  explicit RecordingDiagnosticHandler(TraceRecorder &Owner) : Owner(Owner) {}

  /// GlobalISel reports the instruction that it failed on only if its remarks
  /// are enabled.
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Pass.starts_with("gisel-");
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *R = dyn_cast<Remark>(&Info))
      Owner.handleRemark(*R);
    else if (Info.getSeverity() == DS_Error)
      Owner.Errors.push_back(createError(Info));
    return true;
  }

private:
  TraceRecorder &Owner;
};

std::unique_ptr<DiagnosticHandler> TraceRecorder::createDiagnosticHandler() {
  return std::make_unique<RecordingDiagnosticHandler>(*this);
}

void TraceRecorder::startRecording(const MachineModuleInfo &Info,
                                   bool CanContinue) {
  MMI = &Info;
  CanContinueAfterFailure = CanContinue;
}

TraceRecorder::FunctionState *TraceRecorder::findState(const Function &F) {
  auto *It = FunctionStates.find(&F);
  return It == FunctionStates.end() || It->second->HasEnded ? nullptr
                                                            : It->second.get();
}

TraceRecorder::FunctionState &TraceRecorder::createState(Function &F) {
  return *(FunctionStates[&F] = std::make_unique<FunctionState>(F));
}

SmallVector<Function *> TraceRecorder::getTrackedFunctions() const {
  SmallVector<Function *> Result;
  for (const auto &Entry : FunctionStates)
    Result.push_back(&Entry.second->F);
  return Result;
}

void TraceRecorder::sendSnapshot(FunctionState &State,
                                 const PassName &LastPass) {
  State.PendingSnapshot.Function = State.F.getName();
  State.PendingSnapshot.Pass = LastPass;
  State.PendingSnapshot.Errors = takeErrors();
  State.HasEnded = State.PendingSnapshot.IsLast;
  OnSnapshot(std::exchange(State.PendingSnapshot, {}));
}

/// Ends the trace of the function. Machine passes skip an available_externally
/// function.
void TraceRecorder::abortFunction(FunctionState &State,
                                  const PassName &FailedPass) {
  State.F.setLinkage(GlobalValue::AvailableExternallyLinkage);
  State.PendingSnapshot.IsLast = true;
  sendSnapshot(State, FailedPass);
}

void TraceRecorder::trackIRFunction(Function &F, bool ShouldPrint) {
  FunctionState &State = createState(F);
  State.IsInIR = true;
  State.IR = std::make_unique<IRTracker>(F, State.Tagger);
  State.IR->numberInstructions(State.PendingSnapshot);
  State.PendingSnapshot.Form = TraceSnapshot::IROutline;
  raw_string_ostream Outline(State.PendingSnapshot.Text);
  Outline << "define\n";
  for (const llvm::Instruction &I : instructions(F)) {
    if (I.hasName())
      I.printAsOperand(Outline, /*PrintType=*/false);
    else
      Outline << I.getOpcodeName();
    Outline << '\n';
  }
  sanitizeLocalNames(F);
  if (ShouldPrint)
    State.PrintedInput = printIRDefinition(F);
  sendSnapshot(State, {});
}

void TraceRecorder::runAfterLoopPass(Function &F, const PassName &Pass) {
  if (FunctionState *State = findState(F); State && State->IR &&
                                           !State->ChangingLoopPass &&
                                           State->IR->hasErasedInstr())
    State->ChangingLoopPass = Pass;
}

void TraceRecorder::runAfterIRPass(Function &F, const PassName &Pass,
                                   bool ShouldSnapshot) {
  FunctionState *State = findState(F);
  if (!State || !State->IR || State->Fingerprint || !State->IR->update() ||
      !ShouldSnapshot)
    return;
  TraceSnapshot &Snapshot = State->PendingSnapshot;
  Snapshot.Form = TraceSnapshot::IR;
  Snapshot.Text = printIRDefinition(F);
  Snapshot.PrintedInput = std::exchange(State->PrintedInput, {});
  State->IR->numberInstructions(Snapshot);
  sendSnapshot(*State,
               std::exchange(State->ChangingLoopPass, {}).value_or(Pass));
}

/// Makes the metadata operands of \p MF reachable from the module. An
/// unreachable node would be printed as an address.
static void anchorMetadata(MachineFunction &MF) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.operands())
        if (MO.isMetadata() && !isa<DIExpression>(MO.getMetadata()))
          MF.getFunction()
              .getParent()
              ->getOrInsertNamedMetadata("mirls.anchors")
              ->addOperand(const_cast<MDNode *>(MO.getMetadata()));
}

void TraceRecorder::trackMachineFunction(MachineFunction &MF,
                                         bool ShouldVerify) {
  FunctionState &State = createState(MF.getFunction());
  if (ShouldVerify) {
    MF.getProperties().resetFailedISel();
    if (!MF.verify(nullptr, nullptr, &nulls(), /*AbortOnError=*/false)) {
      State.PendingSnapshot.Form = TraceSnapshot::Invalid;
      return abortFunction(State, {});
    }
  }
  State.NumInitialFixedSlots = MF.getFrameInfo().getNumFixedObjects();
  State.StackObjectCount = MF.getFrameInfo().getObjectIndexEnd();
  anchorMetadata(MF);
  takeSnapshot(MF, {});
}

void TraceRecorder::captureMIR(FunctionState &State, MachineFunction &MF) {
  State.Machine.update(MF, State.IR.get());
  State.PendingSnapshot.EventLog = takeInstrEvents(MF);
  const hash_code NewFingerprint = computeFingerprint(MF);
  if (std::exchange(State.Fingerprint, NewFingerprint) == NewFingerprint &&
      !State.PendingSnapshot.ISelFailure)
    return;
  TraceSnapshot &Snapshot = State.PendingSnapshot;
  if (std::exchange(State.IsInIR, false))
    Snapshot.UsedFastISel =
        !MF.getProperties().hasSelected() && usesFastISel(MF);

  Snapshot.Form = TraceSnapshot::MIR;
  State.Machine.numberInstructions(MF, Snapshot);
  Snapshot.NumNewFixedSlots = std::max(MF.getFrameInfo().getNumFixedObjects(),
                                       State.NumInitialFixedSlots) -
                              State.NumInitialFixedSlots;
  decltype(State.BlockIds) NewBlockIds;
  for (const MachineBasicBlock &MBB : MF) {
    auto It = State.BlockIds.find(&MBB);
    NewBlockIds[&MBB] = Snapshot.BlockIds.emplace_back(
        It == State.BlockIds.end() ? State.NextBlockId++ : It->second);
  }
  State.BlockIds = std::move(NewBlockIds);
  raw_string_ostream OS(Snapshot.Text);
  printMIR(OS, *MMI, MF);
  if (ChecksOutput)
    State.Checker.checkMIR(MF, State.Tagger.getNextNumber(), Snapshot);
}

void TraceRecorder::takeSnapshot(MachineFunction &MF,
                                 const PassName &LastPass) {
  if (FunctionState *State = findState(MF.getFunction())) {
    if (!State->IsFallingBack)
      captureMIR(*State, MF);
    sendSnapshot(*State, LastPass);
  }
}

void TraceRecorder::finishFunction(MachineFunction &MF,
                                   const PassName &LastPass) {
  if (FunctionState *State = findState(MF.getFunction()))
    State->PendingSnapshot.IsLast = true;
  takeSnapshot(MF, LastPass);
}

void TraceRecorder::recordVerifierFailure(MachineFunction &MF,
                                          const PassName &LastPass,
                                          std::string Log) {
  if (FunctionState *State = findState(MF.getFunction())) {
    captureMIR(*State, MF);
    State->PendingSnapshot.VerifierLog = std::move(Log);
    abortFunction(*State, LastPass);
  }
}

/// These passes read or replace debug locations, so they must run without tags.
bool TraceRecorder::usesDebugLocations(const PassName &Pass) {
  StringRef Name = Pass.Name;
  return hasPassRole(Name, PassRole::LiveDebugValues) ||
         hasPassRole(Name, PassRole::Debugify);
}

void TraceRecorder::runBeforePass(MachineFunction &MF, const PassName &Pass) {
  if (FunctionState *State = findState(MF.getFunction());
      State && usesDebugLocations(Pass))
    State->Tagger.detachTags(MF);
}

void TraceRecorder::runAfterPass(MachineFunction &MF, const PassName &Pass,
                                 const AllocatorState &Allocator) {
  FunctionState *State = findState(MF.getFunction());
  if (!State)
    return;
  State->Tagger.reattachTags(MF);
  if (State->IsFallingBack && !hasPassRole(Pass.Name, PassRole::DAGSelection))
    return;
  State->IsFallingBack = false;
  // Only an allocator adds spill slots before frame lowering, which also
  // reports the callee-saved registers.
  const bool HasAllocated =
      Allocator.isAvailable() ||
      (MF.getFrameInfo().getObjectIndexEnd() != State->StackObjectCount &&
       !MF.getFrameInfo().isCalleeSavedInfoValid());
  State->StackObjectCount = MF.getFrameInfo().getObjectIndexEnd();
  State->Machine.update(MF, State->IR.get(),
                        HasAllocated ? &Allocator : nullptr);
}

void TraceRecorder::runBeforePrinter(MachineFunction &MF,
                                     const PassName &LastPass) {
  takeSnapshot(MF, LastPass);
  if (FunctionState *State = findState(MF.getFunction())) {
    State->Tagger.detachTags(MF);
    Assembly.beginFunction(MF, State->Tagger);
  }
}

void TraceRecorder::runAfterPrinter(MachineFunction &MF,
                                    const PassName &Printer) {
  if (FunctionState *State = findState(MF.getFunction())) {
    Assembly.endFunction(State->PendingSnapshot);
    if (ChecksOutput)
      State->Checker.checkAssembly(MF, State->PendingSnapshot);
    State->PendingSnapshot.IsLast = true;
    sendSnapshot(*State, Printer);
  }
}

void TraceRecorder::handleRemark(const Remark &R) {
  FunctionState *State = findState(R.getFunction());
  if (!State)
    return;
  if (!isGlobalISelFailure(R))
    return recordFastISelFallback(R, State->PendingSnapshot);

  State->PendingSnapshot.ISelFailure =
      createSelectionFailure(R, State->Tagger.getNextNumber());
  const auto *MIRRemark = dyn_cast<MachineOptimizationRemarkMissed>(&R);
  if (MIRRemark && MIRRemark->getBlock())
    captureMIR(*State, *const_cast<MachineFunction *>(
                           MIRRemark->getBlock()->getParent()));
  const PassName FailedPass{.Title = R.getPassName().str()};
  State->IsInIR = State->IsFallingBack = State->IR != nullptr;
  if (State->IsFallingBack)
    State->Machine.clear();
  if (CanContinueAfterFailure)
    sendSnapshot(*State, FailedPass);
  else
    abortFunction(*State, FailedPass);
}

} // namespace mirls
