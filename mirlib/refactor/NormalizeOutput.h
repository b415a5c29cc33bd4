// Normalizes lines of llc's output by removing names.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>

namespace mirls {

bool isAssembly(StringRef Output);

/// Replaces each run of whitespace in \p Line with one space, as FileCheck
/// does.
std::string collapseBlanks(StringRef Line);

/// Removes the names of IR values and blocks from \p Line, and replaces each
/// virtual register with the result of \p FormatRegister.
std::string
normalizeMIRLine(StringRef Line,
                 llvm::function_ref<std::string(StringRef)> FormatRegister);

/// Removes the block name comment from \p Line.
std::string normalizeAssemblyLine(StringRef Line);

/// Returns the offset of the comment in the assembly line \p Line, for any
/// target's comment marker.
size_t findAssemblyComment(StringRef Line);

} // namespace mirls
