// Builds and runs the passes that llc's flags specify, under either pass
// manager.
#pragma once

#include "selectors/embedded/codegen/Session.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MachineModuleInfoWrapperPass;
class PassInstrumentationCallbacks;
class TargetPassConfig;
} // namespace llvm

namespace mirls {

struct PassName;

llvm::TargetLibraryInfoImpl createLibraryInfo(Session &S);

/// Adds the analyses that describe the target's libraries.
void addLibraryInfo(llvm::legacy::PassManagerBase &PM, Session &S);

/// Adds the TargetPassConfig and \p MMI, which every machine pass requires. \p
/// PM takes ownership of \p MMI.
llvm::TargetPassConfig &addPassConfig(llvm::legacy::PassManagerBase &PM,
                                      Session &S,
                                      llvm::MachineModuleInfoWrapperPass *MMI);

/// Adds the passes of `-run-pass`.
llvm::Error addNamedPasses(llvm::legacy::PassManagerBase &PM,
                           llvm::TargetPassConfig &Config,
                           ArrayRef<std::string> Names);

/// An error that llc prints without its `llc: error:` prefix.
struct UnprefixedError : llvm::ErrorInfo<UnprefixedError, llvm::StringError> {
  explicit UnprefixedError(llvm::Error Cause)
      : ErrorInfo(toString(std::move(Cause)), llvm::inconvertibleErrorCode()) {}
  static inline char ID = 0;
};

/// Passed to an observer after parsing and before the first pass runs.
struct NewPipelineState {
  llvm::MachineModuleInfo &MMI;
  llvm::PassInstrumentationCallbacks &Callbacks;
  /// Returns null for a function that has no MIR.
  llvm::function_ref<llvm::MachineFunction *(llvm::Function &)>
      GetMachineFunction;
};

/// Called after each machine pass, and with an empty PassName for the input.
using MachinePassObserver =
    llvm::function_ref<void(const llvm::MachineFunction &, const PassName &)>;

/// Parses the machine functions, runs the passes of the current flags, and
/// writes the result to \p Out. Returns an error for a pipeline that cannot be
/// built; others go to the session's diagnostic handler.
llvm::Error runLegacyPipeline(Session &S, llvm::raw_pwrite_stream &Out,
                              MachinePassObserver Observer = nullptr);
llvm::Error runNewPipeline(
    Session &S, llvm::raw_pwrite_stream &Out,
    llvm::function_ref<void(const NewPipelineState &)> Observer = nullptr);

} // namespace mirls
