#include "selectors/embedded/trace/ObservedPasses.h"
#include "mirlib/backend/PassRoles.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/embedded/codegen/MachinePassObserver.h"
#include "selectors/embedded/trace/Hooks.h"
#include "selectors/embedded/trace/IREdits.h"
#include "selectors/embedded/trace/VerifierPass.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/PassInfo.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;

namespace mirls {

static Error addPipeline(TargetPassConfig &Config) {
  if (Config.addISelPasses())
    return createStringError("the target does not support GlobalISel; use "
                             "another instruction selector");
  Config.addMachinePasses();
  return Error::success();
}

static void trackJobFunctions(
    Session &S, const TraceJob &Job, TraceRecorder &Recorder,
    function_ref<MachineFunction *(Function &)> GetMachineFunction) {
  for (const TraceJob::Function &JobFunction : Job.Functions) {
    Function *F = S.getModule().getFunction(JobFunction.Name);
    if (!F || F->isDeclaration())
      continue;
    if (Job.KeptIRInstructions)
      omitInstructionsAfter(*F, *Job.KeptIRInstructions);
    if (MachineFunction *MF = GetMachineFunction(*F))
      Recorder.trackMachineFunction(*MF, JobFunction.VerifyAfterParsing);
    else
      Recorder.trackIRFunction(*F, Job.SnapshotEveryPass);
  }
  S.getContext().setDiagnosticHandler(Recorder.createDiagnosticHandler());
}

/// Keeps a GlobalISel failure from terminating the worker. Returns whether llc
/// would have continued after such a failure.
static bool disableGlobalISelAbort(TargetMachine &Target) {
  return std::exchange(Target.Options.GlobalISelAbort,
                       GlobalISelAbortMode::Disable) !=
         GlobalISelAbortMode::Enable;
}

/// Advances the machine function number by \p NumSkipped. Labels such as
/// `.LCPI1_0` contain this number, which counts the machine functions created
/// earlier. \p F must not have a MachineFunction yet.
static void skipFunctionNumbers(MachineModuleInfo &MMI, Function &F,
                                uint32_t NumSkipped) {
  for (; NumSkipped > 0; --NumSkipped) {
    MMI.getOrCreateMachineFunction(F);
    MMI.deleteMachineFunctionFor(F);
  }
}

namespace {

class ListingPassManager : public legacy::PassManagerBase {
public:
  void add(Pass *P) override {
    OwnedPasses.emplace_back(P);
    if (!P->getAsImmutablePass())
      Names.push_back(createPassName(*P));
  }

  std::vector<PassName> Names;

private:
  std::vector<std::unique_ptr<Pass>> OwnedPasses;
};

class ObservedPassManager : public legacy::PassManager {
public:
  ObservedPassManager(Session &S, const TraceJob &Job, TraceRecorder &Recorder)
      : S(S), Job(Job), Recorder(Recorder), Skipper(S.getModule()),
        MMIWrapper(new MachineModuleInfoWrapperPass(&S.getTargetMachine())),
        MMI(MMIWrapper->getMMI()) {}

  Error buildPipeline();
  void parseAndRun();
  void add(Pass *P) override;

private:
  using RecorderCallback = void (TraceRecorder::*)(MachineFunction &,
                                                   const PassName &);

  void addHook(RecorderCallback Callback, const PassName &Pass);
  void addMachinePassHook(const PassName &Pass);
  void addIRPassHook(const PassName &Pass);
  void trackIfNew(MachineFunction &MF);
  bool canSkipPass(StringRef Pass) const;
  void addObservedPass(Pass *P, const PassName &Name);
  void addPrinter(AsmPrinter *Printer, const PassName &Name);
  void addPostModulePassHooks();
  void addVerifier();
  void addFunctionNumbering();
  void skipPrecedingFunctions();
  Error addJobPasses(TargetPassConfig &Config);
  Error addFinalPasses(const TargetPassConfig &Config);

  Session &S;
  const TraceJob &Job;
  TraceRecorder &Recorder;
  FunctionSkipper Skipper;
  MachineModuleInfoWrapperPass *MMIWrapper;
  MachineModuleInfo &MMI;
  enum { Setup, NamedPasses, Pipeline, Printer } Phase = Setup;
  PassName LastMachinePass;
  /// Set while the passes that were added last are loop passes.
  std::optional<PassName> LastLoopPass;
  /// Whether the verifier pass after LastMachinePass was omitted.
  bool HasSkippedVerifier = false;
  DenseSet<const Function *> SeenFunctions;
};

} // namespace

/// Tracks \p MF if a pass created it: outlined functions and thunks are part of
/// the result.
void ObservedPassManager::trackIfNew(MachineFunction &MF) {
  if (SeenFunctions.insert(&MF.getFunction()).second)
    Recorder.trackMachineFunction(MF, /*ShouldVerify=*/false);
}

void ObservedPassManager::addHook(RecorderCallback Callback,
                                  const PassName &Pass) {
  PassManager::add(createFunctionHook([this, Callback, Pass](Function &F) {
    MachineFunction *MF = MMI.getMachineFunction(F);
    if (!MF)
      return;
    trackIfNew(*MF);
    (Recorder.*Callback)(*MF, Pass);
  }));
}

static AllocatorState getAllocatorState(Pass &Hook) {
  auto *VRM = Hook.getAnalysisIfAvailable<VirtRegMapWrapperLegacy>();
  if (!VRM)
    return {};
  auto *LIS = Hook.getAnalysisIfAvailable<LiveIntervalsWrapperPass>();
  auto *Stacks = Hook.getAnalysisIfAvailable<LiveStacksWrapperLegacy>();
  if (!LIS || !Stacks)
    return {};
  // A pass after the allocator may have added virtual registers.
  VRM->getVRM().grow();
  return {&VRM->getVRM(), &LIS->getLIS(), &Stacks->getLS()};
}

void ObservedPassManager::addMachinePassHook(const PassName &Name) {
  PassManager::add(createAnalysisHook([this, Name](Pass &Hook, Function &F) {
    MachineFunction *MF = MMI.getMachineFunction(F);
    if (!MF)
      return;
    trackIfNew(*MF);
    Recorder.runAfterPass(*MF, Name, getAllocatorState(Hook));
  }));
}

void ObservedPassManager::addIRPassHook(const PassName &Name) {
  if (!Job.IsMIR)
    PassManager::add(createFunctionHook([this, Name](Function &F) {
      Recorder.runAfterIRPass(F, Name, Job.SnapshotEveryPass);
    }));
}

void ObservedPassManager::addPostModulePassHooks() {
  PassManager::add(createModuleHook([this](Module &M) {
    for (Function &F : M)
      if (MachineFunction *MF = MMI.getMachineFunction(F))
        trackIfNew(*MF);
    Skipper.selectFunctions(Recorder.getTrackedFunctions());
  }));
  PassManager::add(Skipper.createPass());
}

void ObservedPassManager::addVerifier() {
  HasSkippedVerifier = false;
  PassManager::add(createRecoverableVerifierPass(
      [this, After = LastMachinePass](MachineFunction &MF, std::string Log) {
        Recorder.recordVerifierFailure(MF, After, std::move(Log));
      }));
}

/// For IR input: skips the function numbers of the functions that are not
/// compiled.
void ObservedPassManager::addFunctionNumbering() {
  StringSet<> TrackedNames;
  for (const TraceJob::Function &F : Job.Functions)
    TrackedNames.insert(F.Name);
  StringMap<uint32_t> NumSkippedBefore;
  uint32_t NumSkipped = Job.PrecedingFunctions;
  for (const Function &F : S.getModule())
    if (TrackedNames.contains(F.getName()))
      NumSkippedBefore[F.getName()] = std::exchange(NumSkipped, 0);
    else if (!F.isDeclarationForLinker())
      ++NumSkipped;
  PassManager::add(createFunctionHook([this, NumSkippedBefore](Function &F) {
    if (!MMI.getMachineFunction(F))
      skipFunctionNumbers(MMI, F, NumSkippedBefore.lookup(F.getName()));
  }));
}

/// Skips function numbers for MIR input. The MIR parser numbers functions in
/// document order.
void ObservedPassManager::skipPrecedingFunctions() {
  if (!Job.IsMIR || !Job.RunPipeline || Job.PrecedingFunctions == 0)
    return;
  Function *Placeholder = Function::Create(
      FunctionType::get(Type::getVoidTy(S.getContext()), /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, "", S.getModule());
  skipFunctionNumbers(MMI, *Placeholder, Job.PrecedingFunctions);
  Placeholder->eraseFromParent();
}

void ObservedPassManager::addObservedPass(Pass *P, const PassName &Name) {
  const bool IsLoopPass = P->getPassKind() == PT_Loop;
  if (LastLoopPass && !IsLoopPass)
    addIRPassHook(*std::exchange(LastLoopPass, {}));
  if (!Job.IsMIR && Name.IsMachinePass && LastMachinePass.Title.empty())
    addFunctionNumbering();
  const bool IsModulePass = P->getPassKind() == PT_Module;
  const PassInfo *Info = Pass::lookupPassInfo(P->getPassID());
  const bool IsAnalysis = Info && Info->isAnalysis();
  if (TraceRecorder::usesDebugLocations(Name))
    addHook(&TraceRecorder::runBeforePass, Name);
  PassManager::add(P);
  if (IsModulePass)
    addPostModulePassHooks();
  if (IsLoopPass && Job.SnapshotEveryPass)
    PassManager::add(createLoopHook(
        [this, Name](Function &F) { Recorder.runAfterLoopPass(F, Name); }));
  if (IsLoopPass)
    LastLoopPass = Name;
  else if (Name.IsMachinePass)
    addMachinePassHook(Name);
  else if (!IsAnalysis)
    addIRPassHook(Name);

  if (Phase != Pipeline || !Name.IsMachinePass)
    return;
  LastMachinePass = Name;
  // Only a backend without records needs a snapshot of the PHIs' copies.
  if (Job.SnapshotEveryPass ||
      (is_contained(Job.SnapshotPasses, Name.Name) &&
       !hasPassRole(Name.Name, PassRole::PHIElimination)))
    addHook(&TraceRecorder::takeSnapshot, Name);
}

void ObservedPassManager::addPrinter(AsmPrinter *P, const PassName &Name) {
  Recorder.getAsmCapture().attachToPrinter(*P);
  addHook(&TraceRecorder::runBeforePrinter, LastMachinePass);
  PassManager::add(P);
  addHook(&TraceRecorder::runAfterPrinter, Name);
}

/// Returns whether \p Pass can be omitted because it does not change the code.
bool ObservedPassManager::canSkipPass(StringRef Pass) const {
  return hasPassRole(Pass, PassRole::DiagnosticsOnly) ||
         (Phase == Pipeline && hasPassRole(Pass, PassRole::Debugify));
}

void ObservedPassManager::add(Pass *P) {
  if (Phase == Setup || P->getAsImmutablePass())
    return PassManager::add(P);
  const PassName Name = createPassName(*P);
  if (Phase == Printer) {
    addPrinter(static_cast<AsmPrinter *>(P), Name);
  } else if (hasPassRole(Name.Name, PassRole::MachineVerifier)) {
    delete P;
    HasSkippedVerifier =
        Job.VerifiesOnlySnapshots && Phase == Pipeline &&
        !is_contained(Job.SnapshotPasses, LastMachinePass.Name);
    if (!HasSkippedVerifier)
      addVerifier();
  } else if (canSkipPass(Name.Name)) {
    delete P;
  } else {
    addObservedPass(P, Name);
  }
}

/// Adds Job.Passes. Flags can insert passes before and after each one, so its
/// snapshot is taken after the inserted passes.
Error ObservedPassManager::addJobPasses(TargetPassConfig &Config) {
  for (const std::string &Name : Job.Passes) {
    const PassInfo *Info = Pass::lookupPassInfo(Name);
    LastMachinePass = {Name, Info ? Info->getPassName().str() : ""};
    if (Error Err = addNamedPasses(*this, Config, Name))
      return Err;
    addHook(&TraceRecorder::takeSnapshot, LastMachinePass);
  }
  return Error::success();
}

Error ObservedPassManager::addFinalPasses(const TargetPassConfig &Config) {
  if (HasSkippedVerifier)
    addVerifier();
  if (Job.RunPipeline && Config.willCompleteCodeGenPipeline()) {
    Phase = Printer;
    MCTargetOptions &Options = S.getTargetMachine().Options.MCOptions;
    Options.ShowMCEncoding = Options.AsmVerbose = true;
    if (S.getTargetMachine().addAsmPrinter(
            *this, Recorder.getAsmCapture().getStream(), nullptr,
            CodeGenFileType::AssemblyFile, MMI.getContext()))
      return createStringError("the target has no assembly printer");
  } else {
    addHook(&TraceRecorder::finishFunction, LastMachinePass);
  }
  PassManager::add(createFreeMachineFunctionPass());
  return Error::success();
}

Error ObservedPassManager::buildPipeline() {
  addLibraryInfo(*this, S);
  TargetPassConfig &Config = addPassConfig(*this, S, MMIWrapper);
  PassManager::add(Skipper.createPass());
  Phase = NamedPasses;
  if (Error Err = addJobPasses(Config))
    return Err;
  Phase = Pipeline;
  if (Job.RunPipeline)
    if (Error Err = addPipeline(Config))
      return Err;
  Config.setInitialized();
  return addFinalPasses(Config);
}

void ObservedPassManager::parseAndRun() {
  compat::initializeObjectFileLowering(S.getTargetMachine(), MMI.getContext(),
                                       S.getModule());
  skipPrecedingFunctions();
  if (S.getParser() && S.getParser()->parseMachineFunctions(S.getModule(), MMI))
    return;
  for (const Function &F : S.getModule())
    SeenFunctions.insert(&F);
  // The pipeline would fall back to SelectionDAG, which crashes on generic MIR.
  const bool CanContinue = disableGlobalISelAbort(S.getTargetMachine()) &&
                           !(Job.IsMIR && Job.RunPipeline);
  Recorder.startRecording(MMI, CanContinue);
  trackJobFunctions(S, Job, Recorder,
                    [&](Function &F) { return MMI.getMachineFunction(F); });
  Skipper.selectFunctions(Recorder.getTrackedFunctions());
  run(S.getModule());
}

static Error runObservedNewPasses(Session &S, const TraceJob &Job,
                                  TraceRecorder &Recorder) {
  PassName LastPass;
  const bool ShouldVerify = Job.Flags.isEnabled("verify-machineinstrs") ||
                            Job.Flags.isEnabled("verify-each");
  auto RegisterCallbacks = [&](const NewPipelineState &ParsedInput) {
    Recorder.startRecording(ParsedInput.MMI,
                            disableGlobalISelAbort(S.getTargetMachine()));
    trackJobFunctions(S, Job, Recorder, ParsedInput.GetMachineFunction);
    // Skip the functions that have no MIR. They would get an empty
    // MachineFunction, on which some passes hang.
    for (Function &F : S.getModule())
      if (!F.isDeclaration() && !ParsedInput.GetMachineFunction(F))
        F.setLinkage(GlobalValue::AvailableExternallyLinkage);
    PassInstrumentationCallbacks &Callbacks = ParsedInput.Callbacks;
    auto CreatePassName = [&Callbacks](StringRef ClassName) {
      return PassName{Callbacks.getPassNameForClassName(ClassName).str(),
                      ClassName.str()};
    };
    Callbacks.registerBeforeNonSkippedPassCallback(
        [=, &Recorder](StringRef ClassName, const compat::IRUnit &IR) {
          if (MachineFunction *MF = compat::getMachineFunction(IR))
            Recorder.runBeforePass(*MF, CreatePassName(ClassName));
        });
    Callbacks.registerAfterPassCallback(
        [=, &Recorder, &LastPass](StringRef ClassName, const compat::IRUnit &IR,
                                  const PreservedAnalyses &) {
          MachineFunction *MF = compat::getMachineFunction(IR);
          if (!MF || ClassName.contains("PassManager"))
            return;
          if (ClassName == "PrintMIRPass")
            return Recorder.finishFunction(*MF, LastPass);
          LastPass = CreatePassName(ClassName);
          Recorder.runAfterPass(*MF, LastPass);
          if (std::string Log = ShouldVerify ? verifyMachineCode(*MF) : "";
              !Log.empty())
            Recorder.recordVerifierFailure(*MF, LastPass, std::move(Log));
          Recorder.takeSnapshot(*MF, LastPass);
        });
  };
  raw_null_ostream NullStream;
  return runNewPipeline(S, NullStream, RegisterCallbacks);
}

Error runObservedPasses(Session &S, const TraceJob &Job,
                        TraceRecorder &Recorder) {
  if (!getLlcOptions().Passes.empty())
    return runObservedNewPasses(S, Job, Recorder);
  ObservedPassManager PM(S, Job, Recorder);
  if (Error Err = PM.buildPipeline())
    return Err;
  PM.parseAndRun();
  return Error::success();
}

Expected<std::vector<PassName>> listPipelinePasses(Session &S) {
  ListingPassManager PM;
  if (Error Err = addPipeline(addPassConfig(
          PM, S, new MachineModuleInfoWrapperPass(&S.getTargetMachine()))))
    return Err;
  return std::move(PM.Names);
}

} // namespace mirls
