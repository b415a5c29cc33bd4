// Locates and words the findings about liveness flags and live-in lists.
#pragma once

#include "mirlib/lint/FileContext.h"

namespace mirls {

/// Returns the word \p Flag among the flags of \p Op, or an empty string.
StringRef findOperandFlag(const Operand &Op, StringRef Flag);

/// Adds the fix that removes \p Flag, a result of findOperandFlag() that has
/// the range \p Loc.
void addFlagRemovalFix(DiagnosticBuilder Builder, StringRef Flag, Range Loc,
                       bool IsSafe);

/// Returns the entry for \p Register in the live-in list of \p B, without any
/// lane mask, or an empty string.
StringRef findLiveIn(const Document &Function, const Block &B,
                     StringRef Register);

/// Returns "line N reads it" for the RelatedInstr of \p Warning, or an empty
/// string if it has none.
std::string describeRead(const Section &Function, const InstrWarning &Warning,
                         StringRef Register);

/// Reports each warning of \p Kind on its operand's flag \p Flag.
void reportWrongFlags(RunContext &C, InstrWarning::WarningKind Kind,
                      StringRef Flag);

} // namespace mirls
