#pragma once

#include "mirlib/backend/Llc.h"
#include "mirlib/trace/PassPlan.h"

namespace mirls {

/// Returns llc's output for \p Request. Origins are not tracked, so tracking
/// cannot affect the output. Compiles the whole file if \p IsWholeFile is set,
/// and otherwise only \p Functions.
llvm::Expected<LlcResult>
getLlcOutput(const SourceFile &File, ArrayRef<FunctionHandle> Functions,
             bool IsWholeFile, const Configuration &Config,
             const TraceRequest &Request, const AnalysisContext &Ctx);

} // namespace mirls
