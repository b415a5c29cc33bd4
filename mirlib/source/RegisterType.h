#pragma once

#include "mirlib/source/Document.h"

namespace mirls {

/// The class and type of a virtual register, from any of its occurrences or
/// from `registers:`. A field is empty if the source does not specify it.
struct RegisterType {
  /// A register class, a register bank or `_`.
  StringRef Class;
  StringRef Type;
};

RegisterType getRegisterType(const Document &Function, const Symbol &Register);

/// Returns the operand that contains \p O, or null if \p O is not in an
/// operand.
const Operand *findEnclosingOperand(const Document &Function,
                                    const Occurrence &O);

} // namespace mirls
