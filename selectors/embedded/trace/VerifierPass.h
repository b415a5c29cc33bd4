// The machine verifier, reporting to a callback instead of aborting.
#pragma once

#include <functional>
#include <string>

namespace llvm {
class MachineFunction;
class Pass;
} // namespace llvm

namespace mirls {

/// Returns the verifier's log, which is empty if \p MF is valid or is exempt.
/// The liveness analyses that are available to \p Caller are verified too.
std::string verifyMachineCode(const llvm::MachineFunction &MF,
                              llvm::Pass *Caller = nullptr);

using VerifierFailureHandler =
    std::function<void(llvm::MachineFunction &, std::string Log)>;

/// Replaces LLVM's `machineverifier` pass, and uses the same analyses.
llvm::Pass *createRecoverableVerifierPass(VerifierFailureHandler OnFailure);

} // namespace mirls
