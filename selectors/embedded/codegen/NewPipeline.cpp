// The new pass manager's pipeline, for `-passes` and `-enable-new-pm`.

#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/embedded/codegen/Pipeline.h"
#include "llvm/CodeGen/LibcallLoweringInfo.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunctionAnalysis.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineVerifier.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/CGPassBuilderOption.h"

using namespace llvm;

namespace mirls {

static Error addParsedPipeline(ModulePassManager &Passes, PassBuilder &Builder,
                               raw_ostream &Out, bool VerifyResult) {
  if (Error Err = Builder.parsePassPipeline(Passes, getLlcOptions().Passes))
    return make_error<UnprefixedError>(std::move(Err));

  MachineFunctionPassManager PrintPasses;
  if (VerifyResult)
    PrintPasses.addPass(MachineVerifierPass());
  PrintPasses.addPass(PrintMIRPass(Out));
  Passes.addPass(PrintMIRPreparePass(Out));
  Passes.addPass(createModuleToFunctionPassAdaptor(
      createFunctionToMachineFunctionPassAdaptor(std::move(PrintPasses))));
  return Error::success();
}

Error runNewPipeline(Session &S, raw_pwrite_stream &Out,
                     function_ref<void(const NewPipelineState &)> Observer) {
  const LlcOptions &Llc = getLlcOptions();
  if (!Llc.Passes.empty() && !S.getParser())
    return createStringError("-passes is for .mir file only.");
  const bool VerifyEach = Llc.VerifyEach && !Llc.DisableVerify;
  CGPassBuilderOption Options =
      compat::getPassBuilderOptions(S.getTargetMachine());
  Options.DisableVerify = Llc.DisableVerify || VerifyEach;
  Options.DebugPM = Llc.DebugPassManager;

  TargetMachine &Target = S.getTargetMachine();
  MachineModuleInfo MMI(&Target);
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations SI(S.getContext(), Options.DebugPM, VerifyEach);
  registerCodeGenCallback(Callbacks, Target);

  MachineFunctionAnalysisManager MFAM;
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder Builder =
      compat::createPassBuilder(S.getContext(), &Target, &Callbacks);
  Builder.registerModuleAnalyses(MAM);
  Builder.registerCGSCCAnalyses(CGAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.registerMachineFunctionAnalyses(MFAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM, &MFAM);
  SI.registerCallbacks(Callbacks, &MAM);

  // Same order as in llc: an analysis that Builder has already registered is
  // not replaced.
  FAM.registerPass([&] { return TargetLibraryAnalysis(createLibraryInfo(S)); });
  compat::registerRuntimeLibraryAnalysis(MAM, Target, S.getModule());
  MAM.registerPass([] { return LibcallLoweringModuleAnalysis(); });
  MAM.registerPass([&] { return MachineModuleAnalysis(MMI); });

  ModulePassManager Passes;
  if (!Llc.Passes.empty()) {
    if (const std::string Reason =
            compat::getPipelineLimitReason(Target, Callbacks);
        !Reason.empty())
      return createStringError("--passes cannot be used with " + Reason + ".");
    if (Error Err =
            addParsedPipeline(Passes, Builder, Out, !Options.DisableVerify))
      return Err;
  } else if (Error Err = compat::buildCodeGenPipeline(
                 Target, Passes, MAM, MMI, Out, Options, Callbacks)) {
    return make_error<UnprefixedError>(std::move(Err));
  }

  if (!Observer && compat::printPipelineIfRequested(Passes, Builder, Callbacks))
    return Error::success();

  if (S.getParser() && S.getParser()->parseMachineFunctions(S.getModule(), MAM))
    return Error::success();
  if (Observer)
    Observer({MMI, Callbacks, [&](Function &F) {
                auto *Analysis =
                    FAM.getCachedResult<MachineFunctionAnalysis>(F);
                return Analysis ? &Analysis->getMF() : nullptr;
              }});
  cl::PrintOptionValues();
  Passes.run(S.getModule(), MAM);
  return Error::success();
}

} // namespace mirls
