#pragma once

#include "mirlib/backend/Inspect.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirls {

/// Returns the immediates of \p MF for which LLVM has a symbolic name.
std::vector<FunctionFacts::DecodedImmediate>
decodeImmediates(const llvm::MachineFunction &MF);

} // namespace mirls
