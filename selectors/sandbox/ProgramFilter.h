#pragma once

#include "selectors/sandbox/SystemCallFilter.h"

namespace mirls {

/// Returns the filter for runConfinedProgram(). It leaves file accesses to
/// Landlock if \p HasRuleset, and signals if \p HasSignalScope.
SystemCallFilter createProgramFilter(bool HasRuleset, bool HasSignalScope);

} // namespace mirls
