// Reconstructs the pipeline view of a function from the dumps in a log.
#pragma once

#include "mirlib/ide/FunctionView.h"

namespace mirls {

struct FunctionPipeline {
  std::string FunctionName;
  /// The function's first dump, followed by each dump that differs from the
  /// previous one. A line's source is its own line in the log.
  std::vector<PipelineStep> Steps;
};

/// Returns one pipeline for each distinct name among \p Functions.
std::vector<FunctionPipeline>
buildLogPipelines(const SourceFile &Log, ArrayRef<FunctionHandle> Functions);

} // namespace mirls
