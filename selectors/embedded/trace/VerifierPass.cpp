#include "selectors/embedded/trace/VerifierPass.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

using namespace llvm;

namespace mirls {

std::string verifyMachineCode(const MachineFunction &MF, Pass *Caller) {
  std::string Log;
  raw_string_ostream OS(Log);
  if (!MF.getProperties().hasFailsVerification())
    MF.verify(Caller, nullptr, &OS, /*AbortOnError=*/false);
  return Log;
}

namespace {

class RecoverableVerifierPass : public MachineFunctionPass {
public:
  explicit RecoverableVerifierPass(VerifierFailureHandler OnFailure)
      : MachineFunctionPass(ID), OnFailure(std::move(OnFailure)) {}

  StringRef getPassName() const override { return "Machine Verifier"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addUsedIfAvailable<LiveIntervalsWrapperPass>()
        .addUsedIfAvailable<LiveStacksWrapperLegacy>()
        .addUsedIfAvailable<LiveVariablesWrapperPass>()
        .addUsedIfAvailable<SlotIndexesWrapperPass>()
        .setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (std::string Log = verifyMachineCode(MF, this); !Log.empty())
      OnFailure(MF, std::move(Log));
    return false;
  }

private:
  static inline char ID = 0;
  VerifierFailureHandler OnFailure;
};

} // namespace

Pass *createRecoverableVerifierPass(VerifierFailureHandler OnFailure) {
  return new RecoverableVerifierPass(std::move(OnFailure));
}

} // namespace mirls
