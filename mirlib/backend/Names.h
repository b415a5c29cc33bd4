// The job that lists the names that LLVM defines, such as opcodes, registers
// and passes.
#pragma once

#include "mirlib/backend/LlcFlags.h"

namespace mirls {

enum class NameKind {
  // These kinds depend on the target, and are spelled as in MIR, without a
  // sigil.
  Opcode,
  PhysicalRegister,
  RegisterClass,
  /// A register class and its ID, formatted as "gpr64=37".
  RegisterClassNumber,
  RegisterBank,
  SubRegisterIndex,
  CPU,
  Feature,
  // These kinds are target-independent.
  Architecture,
  Intrinsic,
  /// The pass names that -run-pass and -stop-after accept.
  Pass,
  Flag,
  /// Each flag, as "mtriple=" if it requires a value and else as "stats".
  FlagSyntax,
};

/// A sorted list of names.
using NameList = std::vector<std::string>;

} // namespace mirls
