// The wording of a spill's facts and of a source location.
#pragma once

#include "mirlib/trace/SourceLocation.h"
#include "mirlib/trace/Tracer.h"

namespace mirls {

/// Returns "spill", "reload" or "copy".
StringRef getName(SpillKind Kind);

/// Returns the value's name in the file, such as `%sum`. If it has none,
/// returns "a constant", "an argument" or "a temporary". \p Spill belongs to \p
/// Code.
std::string getSpilledValueName(const FunctionTrace &Trace, const Listing &Code,
                                const SpillInfo &Spill);

/// Returns a sentence such as "spill of %sum (line 7) to %stack.0; class gpr:
/// 30 values live, 28 registers allocatable; live across the call on line 9".
std::string describeSpill(const Expansion &Exp, const Listing &Code,
                          const SpillInfo &Spill);

/// Returns text such as "a.h:3:7 in min, inlined at a.c:9:10 in f".
std::string formatInliningChain(const InliningChain &Chain);

} // namespace mirls
