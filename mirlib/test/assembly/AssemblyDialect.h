// Finds the lines of each function that update_llc_test_checks.py checks. A
// function that the script misses is missed here too, because checks for it
// would be deleted when somebody else runs the script.
#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>
#include <vector>

namespace mirls {

enum class AssemblyDialect {
  X86,
  RISCV,
  AArch64,
  AArch64Darwin,
  AMDGPU,
  ARM,
  // In these three, the body ends at the `End function` comment, at
  // `.cfi_endproc` and at `.data_region` respectively.
  ARMDarwin,
  ARMMachO,
  ThumbV7sDarwin,
};

/// Returns std::nullopt for a target whose checks mirls cannot generate.
std::optional<AssemblyDialect> getAssemblyDialect(StringRef Triple);

struct AssemblyFunctionBody {
  StringRef Name;
  /// The lines, without line breaks.
  std::vector<StringRef> Lines;
};

std::vector<AssemblyFunctionBody> findFunctionBodies(StringRef Assembly,
                                                     AssemblyDialect Dialect);

} // namespace mirls
