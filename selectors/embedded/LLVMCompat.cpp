#include "selectors/embedded/LLVMCompat.h"
#include "mirlib/support/Text.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/FastISel.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/FileCheck/FileCheck.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/InitializePasses.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Target/CGPassBuilderOption.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#if LLVM_VERSION_MAJOR >= 24
#include "llvm/Support/LibraryOptionsContext.h"
#endif

using namespace llvm;

namespace mirls::compat {

static std::vector<OptionInfo> listRegisteredOptions() {
  std::vector<OptionInfo> Options;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    Options.push_back({Name.str(), Option->HelpStr.str(),
                       Option->getValueExpectedFlag() == cl::ValueRequired});
  return Options;
}

static std::string formatPipeline(ModulePassManager &Passes,
                                  PassInstrumentationCallbacks &Callbacks) {
  std::string Text;
  raw_string_ostream OS(Text);
  Passes.printPipeline(OS, [&](StringRef ClassName) {
    const StringRef Name = Callbacks.getPassNameForClassName(ClassName);
    return Name.empty() ? ClassName : Name;
  });
  return Text;
}

bool targetHasFastISel(MachineFunction &MF) {
  FunctionLoweringInfo FuncInfo;
  FuncInfo.Fn = &MF.getFunction();
  FuncInfo.MF = &MF;
  const TargetLibraryInfoImpl TLIImpl(MF.getTarget().getTargetTriple());
  const TargetLibraryInfo TLI(TLIImpl);
  const TargetLowering &Lowering = *MF.getSubtarget().getTargetLowering();
#if LLVM_VERSION_MAJOR >= 23
  FastISel *Selector = Lowering.createFastISel(FuncInfo, &TLI, nullptr);
#else
  FastISel *Selector = Lowering.createFastISel(FuncInfo, &TLI);
#endif
  return std::unique_ptr<FastISel>(Selector) != nullptr;
}

bool printPipelineIfRequested(ModulePassManager &Passes,
                              [[maybe_unused]] const PassBuilder &Builder,
                              PassInstrumentationCallbacks &Callbacks) {
#if LLVM_VERSION_MAJOR >= 24
  const auto Format = Builder.getPrintPipelinePasses();
#else
  const auto Format = PrintPipelinePasses.getValue();
#endif
  if (!Format)
    return false;
#if LLVM_VERSION_MAJOR >= 23
  printFormattedPipelinePasses(outs(), formatPipeline(Passes, Callbacks),
                               *Format);
#else
  outs() << formatPipeline(Passes, Callbacks);
#endif
  outs() << '\n';
  return true;
}

#if LLVM_VERSION_MAJOR >= 23

void registerLlcExtensions() {
  static codegen::RegisterMTuneFlag TuneFlag;
  initializeIPO(*PassRegistry::getPassRegistry());
}

void setFunctionAttributes(Function &F, StringRef CPU, StringRef Features) {
  codegen::setFunctionAttributes(F, CPU, Features, codegen::getTuneCPUStr());
}

void setFunctionAttributes(Module &M, StringRef CPU, StringRef Features) {
  codegen::setFunctionAttributes(M, CPU, Features, codegen::getTuneCPUStr());
}

Error buildCodeGenPipeline(TargetMachine &TM, ModulePassManager &Passes,
                           ModuleAnalysisManager &MAM, MachineModuleInfo &MMI,
                           raw_pwrite_stream &Out,
                           const CGPassBuilderOption &Options,
                           PassInstrumentationCallbacks &Callbacks) {
  return TM.buildCodeGenPipeline(Passes, MAM, Out, nullptr,
                                 codegen::getFileType(), Options,
                                 MMI.getContext(), &Callbacks);
}

bool checkInput(FileCheck &Checker, SourceMgr &Sources, StringRef Input,
                std::vector<DirectiveMatch> *Matches) {
  FileCheckDiagList Diags;
  const bool HasPassed =
      Checker.checkInput(Sources, Input, Matches ? &Diags : nullptr);
  for (const FileCheckDiag &Diag : Diags)
    if (const auto *Match = dyn_cast<MatchFoundDiag>(&Diag);
        Match && Match->getStatus() == MatchFoundDiag::Success)
      Matches->push_back(
          {Match->getCheckLoc(),
           Sources.getLineAndColumn(Match->getMatchRange()->Start),
           Sources.getLineAndColumn(Match->getMatchRange()->End)});
  return HasPassed;
}

#else // LLVM 22

void registerLlcExtensions() {}

void setFunctionAttributes(Function &F, StringRef CPU, StringRef Features) {
  codegen::setFunctionAttributes(CPU, Features, F);
}

void setFunctionAttributes(Module &M, StringRef CPU, StringRef Features) {
  codegen::setFunctionAttributes(CPU, Features, M);
}

Error buildCodeGenPipeline(TargetMachine &TM, ModulePassManager &Passes,
                           ModuleAnalysisManager &, MachineModuleInfo &,
                           raw_pwrite_stream &Out,
                           const CGPassBuilderOption &Options,
                           PassInstrumentationCallbacks &Callbacks) {
  return TM.buildCodeGenPipeline(Passes, Out, nullptr, codegen::getFileType(),
                                 Options, &Callbacks);
}

bool checkInput(FileCheck &Checker, SourceMgr &Sources, StringRef Input,
                std::vector<DirectiveMatch> *Matches) {
  std::vector<FileCheckDiag> Diags;
  const bool HasPassed =
      Checker.checkInput(Sources, Input, Matches ? &Diags : nullptr);
  for (const FileCheckDiag &Diag : Diags)
    if (Diag.MatchTy == FileCheckDiag::MatchFoundAndExpected &&
        Diag.Note.empty())
      Matches->push_back({Diag.CheckLoc,
                          {Diag.InputStartLine, Diag.InputStartCol},
                          {Diag.InputEndLine, Diag.InputEndCol}});
  return HasPassed;
}

#endif

#if LLVM_VERSION_MAJOR >= 24

static cl::LibraryOptionsContext &getProcessLibraryOptions() {
  static auto &Options = *new cl::LibraryOptionsContext;
  return Options;
}

bool parseCommandLine(ArrayRef<const char *> Argv, StringRef Overview,
                      raw_ostream &Errors, vfs::FileSystem &FS) {
  return cl::parseCommandLineOptions(getProcessLibraryOptions(), Argv, Overview,
                                     &Errors, &FS);
}

LibraryOptionStatus setLibraryOption(const LlcFlags::Flag &Flag) {
  // The options keep pointers into their arguments.
  static auto &Arguments = *new StringSaver(*new BumpPtrAllocator);
  const StringRef Argument =
      Arguments.save("-" + Flag.Name + (Flag.Value ? "=" + *Flag.Value : ""));
  std::string Log;
  raw_string_ostream Errors(Log);
  vfs::InMemoryFileSystem EmptyFS;
  if (parseCommandLine({"llc", Argument.data()}, "", Errors, EmptyFS))
    return LibraryOptionStatus::Applied;
  return Log.contains("Unknown command line argument")
             ? LibraryOptionStatus::Unknown
             : LibraryOptionStatus::Rejected;
}

/// LLVM lists the library options only by printing `-help-hidden` to outs().
static std::string captureHiddenHelp() {
  struct BufferAccess : raw_ostream {
    using raw_ostream::getBufferStart;
  };
  const size_t OldBufferSize = outs().GetBufferSize();
  outs().SetBufferSize(size_t(16) << 20);
  cl::PrintHelpMessage(/*Hidden=*/true);
  std::string Help((outs().*&BufferAccess::getBufferStart)(),
                   outs().GetNumBytesInBuffer());
  outs().SetBufferSize(OldBufferSize);
  return Help;
}

std::vector<OptionInfo> listOptions() {
  std::vector<OptionInfo> Options = listRegisteredOptions();
  const std::string Help = captureHiddenHelp();
  for (StringRef Remaining = StringRef(Help).split("\nLibrary options:").second;
       !Remaining.empty();)
    if (StringRef Line = takeLine(Remaining); Line.starts_with("  -")) {
      Line = Line.ltrim(" -");
      const StringRef Name = Line.take_front(Line.find_first_of("=[ "));
      Options.push_back({Name.str(), Line.split(" - ").second.str(),
                         Line.substr(Name.size()).starts_with("=")});
    }
  return Options;
}

void applyContextFlags(LLVMContext &Context) {
  Context.getLibraryOptions().assign(getProcessLibraryOptions());
}

void applyTargetFlags(TargetOptions &Options, const Triple &,
                      StringRef BinutilsVersion) {
  Options.MCOptions.LibraryOptions = &getProcessLibraryOptions();
  Options.MCOptions.BinutilsVersion =
      MCTargetOptions::parseBinutilsVersion(BinutilsVersion);
}

std::string createOperandComment(const MachineInstr &MI,
                                 unsigned OperandIndex) {
  return MI.getMF()->getSubtarget().getInstrInfo()->createMIROperandComment(
      MI, MI.getOperand(OperandIndex), OperandIndex);
}

Pass *createRuntimeLibraryInfoPass(const TargetMachine &TM, const Module &) {
  return new RuntimeLibraryInfoWrapper(TM.Options.MCOptions.getABIName(),
                                       TM.Options.VecLib);
}

void registerRuntimeLibraryAnalysis(ModuleAnalysisManager &MAM,
                                    const TargetMachine &TM, const Module &) {
  MAM.registerPass([&] {
    return RuntimeLibraryAnalysis(TM.Options.MCOptions.getABIName(),
                                  TM.Options.VecLib);
  });
}

void addFinalVerifier(legacy::PassManagerBase &PM,
                      const TargetPassConfig &Config) {
  if (Config.getMachineVerifierMode() == MachineVerifierMode::End)
    PM.add(createMachineVerifierPass("At end of pipeline"));
}

void initializeObjectFileLowering(const TargetMachine &TM, MCContext &Context,
                                  const Module &M) {
  TM.getObjFileLowering()->initialize(Context, TM, M);
}

MachineFunction *getMachineFunction(const IRUnit &Unit) {
  return const_cast<MachineFunction *>(dyn_cast<MachineFunction>(Unit));
}

CGPassBuilderOption getPassBuilderOptions(const TargetMachine &TM) {
  return getCGPassBuilderOption(TM);
}

PassBuilder createPassBuilder(LLVMContext &Context, TargetMachine *TM,
                              PassInstrumentationCallbacks *Callbacks) {
  return PassBuilder(Context, TM, std::nullopt, std::nullopt, Callbacks);
}

std::string getPipelineLimitReason(const TargetMachine &TM,
                                   PassInstrumentationCallbacks &Callbacks) {
  auto Info = TargetPassConfig::getStartStopInfo(TM, Callbacks);
  if (!Info)
    return toString(Info.takeError());
  return Info->isLimited() ? Info->getLimitReason() : "";
}

#else // LLVM 22 and 23

bool parseCommandLine(ArrayRef<const char *> Argv, StringRef Overview,
                      raw_ostream &Errors, vfs::FileSystem &FS) {
  return cl::ParseCommandLineOptions(Argv.size(), Argv.data(), Overview,
                                     &Errors, &FS);
}

LibraryOptionStatus setLibraryOption(const LlcFlags::Flag &) {
  return LibraryOptionStatus::Unknown;
}

std::vector<OptionInfo> listOptions() { return listRegisteredOptions(); }

void applyContextFlags(LLVMContext &) {}

void applyTargetFlags(TargetOptions &Options, const Triple &Triple,
                      StringRef BinutilsVersion) {
  Options.BinutilsVersion =
      TargetMachine::parseBinutilsVersion(BinutilsVersion);
  if (Triple.isX86() && codegen::getFuseFPOps() != FPOpFusion::Standard)
    WithColor::warning(errs(), "llc")
        << "X86 backend ignores --fp-contract setting; use IR fast-math flags "
           "instead.";
}

std::string createOperandComment(const MachineInstr &MI,
                                 unsigned OperandIndex) {
  const TargetSubtargetInfo &Subtarget = MI.getMF()->getSubtarget();
  return Subtarget.getInstrInfo()->createMIROperandComment(
      MI, MI.getOperand(OperandIndex), OperandIndex,
      Subtarget.getRegisterInfo());
}

Pass *createRuntimeLibraryInfoPass(const TargetMachine &TM, const Module &M) {
  const TargetOptions &Options = TM.Options;
  return new RuntimeLibraryInfoWrapper(
      M.getTargetTriple(), Options.ExceptionModel, Options.FloatABIType,
      Options.EABIVersion, Options.MCOptions.ABIName, Options.VecLib);
}

void registerRuntimeLibraryAnalysis(ModuleAnalysisManager &MAM,
                                    const TargetMachine &TM, const Module &M) {
  const TargetOptions &Options = TM.Options;
  MAM.registerPass([&] {
    return RuntimeLibraryAnalysis(M.getTargetTriple(), Options.ExceptionModel,
                                  Options.FloatABIType, Options.EABIVersion,
                                  Options.MCOptions.ABIName, Options.VecLib);
  });
}

void addFinalVerifier(legacy::PassManagerBase &, const TargetPassConfig &) {}

void initializeObjectFileLowering(const TargetMachine &TM, MCContext &Context,
                                  const Module &) {
  TM.getObjFileLowering()->Initialize(Context, TM);
}

MachineFunction *getMachineFunction(const IRUnit &Unit) {
  const auto *const *MF = any_cast<const MachineFunction *>(&Unit);
  return MF ? const_cast<MachineFunction *>(*MF) : nullptr;
}

CGPassBuilderOption getPassBuilderOptions(const TargetMachine &) {
  return getCGPassBuilderOption();
}

PassBuilder createPassBuilder(LLVMContext &, TargetMachine *TM,
                              PassInstrumentationCallbacks *Callbacks) {
  return PassBuilder(TM, PipelineTuningOptions(), std::nullopt, Callbacks);
}

std::string getPipelineLimitReason(const TargetMachine &,
                                   PassInstrumentationCallbacks &) {
  return TargetPassConfig::hasLimitedCodeGenPipeline()
             ? TargetPassConfig::getLimitedCodeGenPipelineReason()
             : "";
}

#endif

} // namespace mirls::compat
