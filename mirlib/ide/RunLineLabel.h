#pragma once

#include "mirlib/source/Configuration.h"

namespace mirls {

/// Returns the flags of \p Config that distinguish it from the rest of \p
/// Configs, such as "riscv64 -code-model=large". Omits the flags that select
/// passes.
std::string formatDistinctFlags(const Configuration &Config,
                                ArrayRef<Configuration> Configs);

/// Returns a label such as "RUN 2 (riscv64)".
std::string formatRunLineLabel(const Configuration &Config,
                               ArrayRef<Configuration> Configs);

/// Returns the check prefixes that the RUN line \p RunLineNumber reads in \p
/// File.
CheckPrefixes getRunLinePrefixes(const SourceFile &File,
                                 unsigned RunLineNumber);

} // namespace mirls
