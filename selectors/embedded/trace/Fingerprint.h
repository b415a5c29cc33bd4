#pragma once

#include "llvm/ADT/Hashing.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirls {

/// Returns a hash that changes whenever the printed body of \p MF would change,
/// ignoring debug locations. It is much cheaper than printing, and more
/// reliable than the value that a pass returns.
llvm::hash_code computeFingerprint(const llvm::MachineFunction &MF);

} // namespace mirls
