#include "selectors/embedded/codegen/Pipeline.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/embedded/codegen/MachinePassObserver.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace mirls {

TargetLibraryInfoImpl createLibraryInfo(Session &S) {
  TargetLibraryInfoImpl Info(S.getModule().getTargetTriple(),
                             S.getTargetMachine().Options.VecLib);
  if (getLlcOptions().DisableSimplifyLibCalls)
    Info.disableAllFunctions();
  return Info;
}

void addLibraryInfo(legacy::PassManagerBase &PM, Session &S) {
  PM.add(new TargetLibraryInfoWrapperPass(createLibraryInfo(S)));
  PM.add(compat::createRuntimeLibraryInfoPass(S.getTargetMachine(),
                                              S.getModule()));
}

TargetPassConfig &addPassConfig(legacy::PassManagerBase &PM, Session &S,
                                MachineModuleInfoWrapperPass *MMI) {
  TargetPassConfig *Config = S.getTargetMachine().createPassConfig(PM);
  Config->setDisableVerify(getLlcOptions().DisableVerify);
  PM.add(Config);
  PM.add(MMI);
  return *Config;
}

Error addNamedPasses(legacy::PassManagerBase &PM, TargetPassConfig &Config,
                     ArrayRef<std::string> Names) {
  for (const std::string &Name : Names) {
    if (Name == "none")
      continue;
    const PassInfo *Info = PassRegistry::getPassRegistry()->getPassInfo(Name);
    if (!Info)
      return createStringError("run-pass " + Name + " is not registered.");
    if (!Info->getNormalCtor())
      return createStringError("cannot create pass: " + Info->getPassName());
    Pass *NewPass = Info->createPass();
    std::string Banner = ("After " + NewPass->getPassName()).str();
    Config.addMachinePrePasses();
    PM.add(NewPass);
    Config.addMachinePostPasses(Banner);
  }
  return Error::success();
}

static Error addRunPasses(legacy::PassManagerBase &PM, Session &S,
                          MachineModuleInfoWrapperPass *MMI) {
  TargetPassConfig &Config = addPassConfig(PM, S, MMI);
  if (!S.getParser())
    return createStringError("run-pass is for .mir file only.");
  if (Config.hasLimitedCodeGenPipeline())
    return createStringError("run-pass cannot be used with " +
                             Config.getLimitedCodeGenPipelineReason() + ".");
  Config.printAndVerify("");
  Error Err = addNamedPasses(PM, Config, getLlcOptions().getRunPasses());
  Config.setInitialized();
  compat::addFinalVerifier(PM, Config);
  return Err;
}

Error runLegacyPipeline(Session &S, raw_pwrite_stream &Out,
                        MachinePassObserver Observer) {
  const LlcOptions &Llc = getLlcOptions();
  auto *Wrapper = new MachineModuleInfoWrapperPass(&S.getTargetMachine());
  MachineModuleInfo &MMI = Wrapper->getMMI();
  ObservingPassManager PM(MMI, Observer);
  addLibraryInfo(PM, S);
  MMI.getContext().setDiagnosticHandler(
      [&](const SMDiagnostic &Diagnostic, auto &&...) {
        WithColor::error(errs(), "llc") << Diagnostic.getMessage() << '\n';
        const_cast<DiagnosticHandler *>(S.getContext().getDiagHandlerPtr())
            ->HasErrors = true;
      });

  if (!Llc.getRunPasses().empty()) {
    if (Error Err = addRunPasses(PM, S, Wrapper))
      return Err;
    PM.add(createPrintMIRPass(Out));
    PM.add(createFreeMachineFunctionPass());
  } else if (S.getTargetMachine().addPassesToEmitFile(
                 PM, Out, nullptr, codegen::getFileType(), Llc.DisableVerify,
                 Wrapper)) {
    return createStringError(
        "target does not support generation of this file type");
  }

  compat::initializeObjectFileLowering(S.getTargetMachine(), MMI.getContext(),
                                       S.getModule());
  if (S.getParser() && S.getParser()->parseMachineFunctions(S.getModule(), MMI))
    return Error::success();
  for (const Function &F : S.getModule())
    if (const auto *MF = Observer ? MMI.getMachineFunction(F) : nullptr)
      Observer(*MF, {});
  cl::PrintOptionValues();
  PM.run(S.getModule());
  return Error::success();
}

} // namespace mirls
