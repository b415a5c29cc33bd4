#pragma once

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/MC/MCInstPrinter.h"

namespace mirls {

/// Returns the target's MCInstPrinter, or null if it has none.
std::unique_ptr<llvm::MCInstPrinter>
createInstPrinter(const llvm::MachineFunction &MF);

/// Returns the MIR name of \p Register, without the `$` prefix.
std::string getMIRRegisterName(llvm::MCRegister Register,
                               const llvm::MachineFunction &MF);

} // namespace mirls
