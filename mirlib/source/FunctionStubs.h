#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// A machine function document for each function that the IR of \p File defines
/// and that has none. llc would create these without any block, on which some
/// passes crash.
std::string createMissingFunctionStubs(const SourceFile &File);

} // namespace mirls
