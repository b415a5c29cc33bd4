// Copies LLVM's target tables into plain data. These functions run in a worker,
// and accept any machine function of the subtarget.
#pragma once

#include "mirlib/backend/Describe.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirls {

/// Returns the target description, except for the assembly names of the
/// registers.
TargetDescription describeTarget(const llvm::MachineFunction &MF);

/// Returns the assembly names, indexed by register number. Crashes if the
/// target's MCInstPrinter does not implement printRegName().
std::vector<std::string>
getRegisterAssemblyNames(const llvm::MachineFunction &MF);

std::vector<OpcodeDescription> describeOpcodes(ArrayRef<std::string> Names,
                                               llvm::MachineFunction &MF);

/// See DescribeResult::FeatureStates.
std::map<std::string, bool> getFeatureStates(const llvm::MachineFunction &MF);

std::vector<KeyDescription> describeKeys(const llvm::TargetMachine &Target);

} // namespace mirls
