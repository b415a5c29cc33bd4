// Renders whole functions, and maps each output line to its source lines.
#pragma once

#include "mirlib/trace/Tracer.h"

namespace mirls {

struct ViewLine {
  std::string Text;
  /// Zero-based: the line of InstrOrigin, followed by the lines that were
  /// folded into it and those that share the instruction.
  SmallVector<uint32_t, 2> SourceLines;
  /// Unset if the line is not an instruction.
  std::optional<Origin> InstrOrigin;
  bool IsInferred = false;
  /// The instruction's index in its listing; unset for any other line.
  std::optional<uint32_t> InstrIndex;
};

std::vector<ViewLine> buildFunctionView(const Expansion &Exp,
                                        const Listing &Code);

/// Returns the function after step \p StepIndex of the trace. An IR input is
/// spelled as LLVM prints it, so that it can be compared with the next step.
std::vector<ViewLine> buildStepView(const Expansion &Exp, size_t StepIndex);

/// Returns a title such as "f(), FastISel, after finalize-isel".
std::string describeResult(const Expansion &Exp);

struct PipelineStep {
  /// Empty for the input.
  PassName Pass;
  std::vector<ViewLine> Lines;
};

/// Appends \p Step unless its text equals that of the last step.
void appendStepIfChanged(std::vector<PipelineStep> &Steps, PipelineStep Step);

/// Returns the input, followed by the function after each pass that changed it.
std::vector<PipelineStep> buildPipelineSteps(const Expansion &Exp);

/// Returns hunks in `diff -u` format. If \p ShouldAnnotate is set, each added
/// or removed instruction is followed by a comment with its origin.
std::string formatViewDiff(ArrayRef<ViewLine> OldLines,
                           ArrayRef<ViewLine> NewLines, bool ShouldAnnotate);

} // namespace mirls
