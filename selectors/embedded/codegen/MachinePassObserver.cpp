#include "selectors/embedded/codegen/MachinePassObserver.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/trace/Hooks.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace mirls {

PassName createPassName(Pass &P) {
  const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
  AnalysisUsage Usage;
  if (!P.getAsImmutablePass())
    P.getAnalysisUsage(Usage);
  return {
      Info ? Info->getPassArgument().str() : "", P.getPassName().str(),
      is_contained(Usage.getRequiredSet(), &MachineModuleInfoWrapperPass::ID)};
}

void ObservingPassManager::add(Pass *P) {
  if (!Observer)
    return PassManager::add(P);
  // add() deletes an analysis that is already available.
  const PassName Name = createPassName(*P);
  PassManager::add(P);
  if (Name.IsMachinePass)
    PassManager::add(createFunctionHook([this, Name](Function &F) {
      if (const MachineFunction *MF = MMI.getMachineFunction(F))
        Observer(*MF, Name);
    }));
}

void observeNewPipeline(Module &M, const NewPipelineState &State,
                        MachinePassObserver Observer) {
  for (Function &F : M)
    if (const MachineFunction *MF = State.GetMachineFunction(F))
      Observer(*MF, {});
  State.Callbacks.registerAfterPassCallback(
      [Observer, &Callbacks = State.Callbacks](StringRef ClassName,
                                               const compat::IRUnit &IR,
                                               const PreservedAnalyses &) {
        if (const MachineFunction *MF = compat::getMachineFunction(IR))
          Observer(*MF, {Callbacks.getPassNameForClassName(ClassName).str(),
                         ClassName.str()});
      });
}

} // namespace mirls
