// Calls a function after each machine pass, under either pass manager.
#pragma once

#include "mirlib/backend/Trace.h"
#include "selectors/embedded/codegen/Pipeline.h"
#include "llvm/IR/LegacyPassManager.h"

namespace mirls {

PassName createPassName(llvm::Pass &P);

class ObservingPassManager : public llvm::legacy::PassManager {
public:
  /// \p Observer may be null.
  ObservingPassManager(llvm::MachineModuleInfo &MMI,
                       MachinePassObserver Observer)
      : MMI(MMI), Observer(Observer) {}

  void add(llvm::Pass *P) override;

private:
  llvm::MachineModuleInfo &MMI;
  MachinePassObserver Observer;
};

/// Calls \p Observer on the input of the new pass manager's pipeline, and
/// registers it for its passes.
void observeNewPipeline(llvm::Module &M, const NewPipelineState &State,
                        MachinePassObserver Observer);

} // namespace mirls
