#pragma once

#include "mirlib/syntax/Body.h"

namespace mirls {

/// Returns the number of \p Op, an argument of \p I, if it is an integer in
/// hexadecimal, which LLVM rejects. Otherwise returns an empty string.
inline StringRef findHexImmediate(const Instruction &I, const Operand &Op) {
  // A type may precede the number, as in `i32 0x10`.
  const auto [Type, Number] = Op.Text.contains(' ')
                                  ? Op.Text.rsplit(' ')
                                  : std::pair(StringRef(), Op.Text);
  const bool IsInteger = (Type.empty() || Type.starts_with("i")) &&
                         I.Opcode != "G_FCONSTANT" &&
                         I.Opcode != "CFI_INSTRUCTION";
  int64_t Value = 0;
  return IsInteger && Number.ltrim('-').starts_with_insensitive("0x") &&
                 !Number.getAsInteger(0, Value)
             ? Number
             : "";
}

} // namespace mirls
