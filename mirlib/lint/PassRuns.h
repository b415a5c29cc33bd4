// Runs the passes of a RUN line for the rules of RuleGroup::Passes. The traces
// are cached, so the rules share them.
#pragma once

#include "mirlib/lint/FileContext.h"
#include "mirlib/trace/Tracer.h"

namespace mirls {

/// Whether the RUN line of \p C gives the file to an llc that should succeed.
bool canRunPasses(const RunContext &C);

/// Returns a trace of the RUN line for each function, with a checked snapshot
/// after every pass. It is empty unless canRunPasses().
std::vector<Expansion> traceRunLine(const RunContext &C);

/// Like traceRunLine(), but the trace of a function whose registers the RUN
/// line leaves allocated continues to assembly.
std::vector<Expansion> traceThroughEmission(const RunContext &C);

/// Returns the range of the source instruction \p Source, or of the function's
/// name if \p Source is not a source instruction.
Range getOriginRange(const Expansion &Exp, Origin Source);

/// A line of an assembly listing that has an InstrWarning.
struct AssemblyLine {
  /// The instruction with its whitespace collapsed, and without its comment.
  std::string Text;
  std::string Encoding;
  Origin Source = origin::Added;
};
AssemblyLine getAssemblyLine(const Listing &Code, uint32_t Line);

} // namespace mirls
