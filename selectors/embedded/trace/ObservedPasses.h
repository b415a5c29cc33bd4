// Runs llc's pipeline with TraceRecorder hooks between its passes.
#pragma once

#include "selectors/embedded/codegen/Session.h"
#include "selectors/embedded/trace/TraceRecorder.h"

namespace mirls {

/// Parses the machine functions and runs the passes of \p Job. Returns an error
/// if the pipeline cannot be built. Parser errors go to the diagnostic handler
/// of \p S.
llvm::Error runObservedPasses(Session &S, const TraceJob &Job,
                              TraceRecorder &Recorder);

/// Returns the passes of the pipeline for the current flags, excluding the
/// assembly printer.
llvm::Expected<std::vector<PassName>> listPipelinePasses(Session &S);

} // namespace mirls
