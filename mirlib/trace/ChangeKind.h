// Classifies how passes changed each source instruction.
#pragma once

#include "mirlib/trace/Tracer.h"

namespace mirls {

enum class ChangeKind { Kept, Replaced, Folded, Erased, Added };

StringRef getName(ChangeKind Kind);

/// Returns ChangeKind::Kept if only the classes, types or flags of the
/// registers of \p Source changed.
ChangeKind getChangeKind(const FunctionTrace &Trace, const Listing &Code,
                         Origin Source);

/// Whether \p Source has the same text in \p Code as in the input. Ignores the
/// types of uses, which LLVM prints only while some def has a type.
bool isUnchanged(const FunctionTrace &Trace, const Listing &Code,
                 Origin Source);

/// Returns \p Instruction without types and without flags such as `killed`.
/// Keeps the register classes of defs only if \p KeepRegClasses is set.
std::string canonicalizeInstruction(StringRef Instruction, bool KeepRegClasses);

std::vector<uint32_t> getInstrsWithOrigin(const Listing &Code,
                                          Origin InstrOrigin);

/// Returns "prologue", "epilogue" or "added".
StringRef getOriginName(Origin InstrOrigin);

} // namespace mirls
