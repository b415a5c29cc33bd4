// Changes that a TraceJob makes to a function's IR before any pass runs.
#pragma once

#include "mirlib/support/LLVM.h"

namespace llvm {
class Function;
} // namespace llvm

namespace mirls {

/// The MIR printer does not quote the names of blocks and stack slots, so this
/// replaces the characters that would make its output ambiguous.
void sanitizeLocalNames(llvm::Function &F);

/// Implements TraceJob::KeptIRInstructions. Volatile loads and stores replace
/// each omitted instruction, so that its operands do not become dead.
void omitInstructionsAfter(llvm::Function &F, uint32_t KeptCount);

} // namespace mirls
