// Converts lines of assembly to FileCheck patterns, as
// update_llc_test_checks.py does.
#pragma once

#include "mirlib/test/UpdateOptions.h"
#include "mirlib/test/assembly/AssemblyDialect.h"

namespace mirls {

std::string scrubAssemblyLine(StringRef Line, AssemblyDialect Dialect,
                              const UpdateOptions &Options);

/// Makes each `retl` and `retq` in \p Pattern match both.
std::string scrubX86Returns(StringRef Pattern);

} // namespace mirls
