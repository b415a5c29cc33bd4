// Executes `mirls expand` after its arguments are parsed.
#pragma once

#include "cli/Command.h"
#include "cli/ExpandReport.h"

namespace mirls {

/// The parsed arguments of the command.
struct ExpandTask {
  AnalysisContext Ctx;
  SourceFile::Ptr File;
  /// Zero-based.
  std::optional<uint32_t> Line;
  std::vector<FunctionHandle> Functions;
  Configuration Config;
  TraceRequest Request;
};

/// Traces Task.Functions with \p Request, and explains their errors.
std::vector<ExpandReport> computeReports(const ExpandTask &Task,
                                         const TraceRequest &Request);
/// Whether the configuration or the lack of a worker prevented the trace.
bool isUnsupportedOrUnavailable(const ExpandReport &Report);
/// Prints to stderr, and returns ExitFindings if a function failed.
ExitStatus printErrors(const ExpandTask &Task, ArrayRef<ExpandReport> Reports);

/// Implements `--format dot`, which does not use Task.Config.
ExitStatus printGraphs(const ExpandTask &Task);
/// Implements `--stages`.
ExitStatus printStages(const ExpandTask &Task);
/// Implements `--format mir`, the only format for which Task.Functions may be
/// empty.
ExitStatus printLlcOutput(const ExpandTask &Task, bool IsWholeFile);
/// Implements `--format text` and `--format json`, with or without `--trace`.
ExitStatus printExpansions(const ExpandTask &Task, bool IsJson);
/// Implements `--format text` and `--format json` for a log.
ExitStatus printLogPipelines(const ExpandTask &Task, bool IsJson);

} // namespace mirls
