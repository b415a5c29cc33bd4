// Reduces llc's dumps of a function to one hash per pass, and finds the pass
// after which two compilations differ.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include <optional>
#include <vector>

namespace mirls {

struct PassState {
  std::string Pass;
  /// A hash of the function after the pass. It ignores register numbers,
  /// classes and flags, implicit operands, memory operands and metadata, whose
  /// spelling differs between LLVM versions.
  uint64_t Hash = 0;
};

struct FunctionStates {
  std::vector<PassState> IRStates, MachineStates;
};

/// Parses the output of -print-changed and of the flags that print IR. The keys
/// are function names.
llvm::StringMap<FunctionStates> parsePassDumps(StringRef Log);

struct PassDivergence {
  /// Empty if the last states are equal.
  std::string Pass;
  /// Whether no state that a pass produced is common to both sides.
  bool IsAtStart = false;
};

/// Returns the pass that follows the last state that both sides reach. An
/// earlier difference that later passes remove does not explain the output.
PassDivergence findPassDivergence(ArrayRef<PassState> Before,
                                  ArrayRef<PassState> After);

} // namespace mirls
