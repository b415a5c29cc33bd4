// Rewrites the syntax that TableGen gained in LLVM 23, so that LLVM 22's
// library can parse a checkout of main.
#pragma once

#include "mirlib/support/LLVM.h"
#include <map>
#include <string>

namespace mirls {

/// Maps the end offset of each replacement to the end offset of the text that
/// it replaced.
using TableGenOffsetMap = std::map<uint32_t, uint32_t>;

/// Replaces `!switch` by an equivalent `!cond`, and `!sort` by its unsorted
/// list. Replaces `let append` and `let prepend` by `let`, except for a field
/// that describes an opcode, a register or a class; that remains a parse error.
/// Does nothing if the linked library has this syntax.
TableGenOffsetMap rewriteNewerTableGenSyntax(std::string &Text);

uint32_t getOriginalOffset(const TableGenOffsetMap &Offsets, uint32_t Offset);

} // namespace mirls
