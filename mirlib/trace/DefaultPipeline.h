#pragma once

#include "mirlib/backend/PassPipeline.h"
#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Returns the pipeline for \p Config, ignoring its pass-selection flags; set
/// -global-isel to get GlobalISel's. The result is cached for the lifetime of
/// the process. Fails for an unknown target.
llvm::Expected<std::shared_ptr<const DefaultPipeline>>
getDefaultPipeline(const SourceFile &File, const Configuration &Config,
                   const AnalysisContext &Ctx);

/// Returns the name of the single pass with \p Role in the LLVM in use, as
/// -run-pass takes it. Falls back to getPassName() if LLVM does not report one.
std::string findPassName(PassRole Role, const SourceFile &File,
                         const Configuration &Config,
                         const AnalysisContext &Ctx);

/// Creates a job that queries the target of \p Config and compiles no function.
TraceJob createTargetQueryJob(TraceJob::JobPurpose Purpose,
                              const SourceFile &File,
                              const Configuration &Config);

/// Returns \p Flags without those that only print or check. They cannot change
/// a trace, but would require a new worker.
LlcFlags getTraceFlags(LlcFlags Flags);

/// Returns the first line of LLVM's \p Message, without the "llc: " prefix.
std::string getFirstMessageLine(StringRef Message);

} // namespace mirls
