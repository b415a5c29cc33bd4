#pragma once

#include "mirlib/syntax/IR.h"

namespace mirls {

/// Returns parseIR(\p Text), but parses only the entities in which it differs
/// from \p OldText, whose result is \p OldModule.
IRModule reparseIR(StringRef Text, StringRef OldText,
                   const IRModule &OldModule);

} // namespace mirls
