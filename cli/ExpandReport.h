// The output formats of `mirls expand`.
#pragma once

#include "mirlib/ide/Explanation.h"
#include "mirlib/ide/LogPipeline.h"

namespace mirls {

/// An expansion with the data that is needed to print it.
struct ExpandReport : Expansion {
  /// If set, only this source instruction is reported.
  std::optional<Origin> SelectedOrigin;
  /// The trace's recoverable errors, followed by the error that stopped it, if
  /// any.
  std::vector<Explanation> Errors;
};

/// An IR instruction can span several lines.
std::string joinIntoOneLine(StringRef Source);

/// \p Alternatives describe one function: a single report, or one report per
/// selector.
std::string formatExpansion(ArrayRef<ExpandReport> Alternatives);
std::string formatPipeline(const ExpandReport &Report);

std::string formatExpansionsAsJson(ArrayRef<ExpandReport> Reports);
std::string formatPipelinesAsJson(ArrayRef<ExpandReport> Reports);

std::string formatPipelines(ArrayRef<FunctionPipeline> Pipelines);
std::string formatPipelinesAsJson(ArrayRef<FunctionPipeline> Pipelines);

} // namespace mirls
