#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Lists the passes of \p File and runs a small sample function through its
/// target's pipeline, so that LLVM's code and tables are in memory before the
/// first hover. This runs none of the functions of \p File.
void warmUpBackend(const SourceFile &File, const AnalysisContext &Ctx);

} // namespace mirls
