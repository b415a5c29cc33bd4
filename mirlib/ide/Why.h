// Explains each instruction of a function's output: its source line, the passes
// that made or changed it, and the C++ stacks at which they did.
#pragma once

#include "mirlib/trace/PatternFinder.h"
#include "mirlib/trace/SourceLocation.h"
#include "mirlib/trace/Tracer.h"

namespace mirls {

/// What one pass did to an output instruction, or to one that it was made from.
struct WhyStep {
  /// Identify the instruction after the pass, as
  /// `Trace.Steps[StepIndex].Code` and an index in it.
  size_t StepIndex = 0;
  uint32_t InstrIndex = 0;
  PassName Pass;
  std::string Text;
  /// Unset if the pass changed only operands, or stacks are unavailable.
  std::optional<InstrEvent::EventKind> Action;
  /// Innermost first, without instruction builders and the pass manager.
  std::vector<StackFrame> Stack;
  /// See addPatternCandidates().
  std::vector<PatternCandidate> Patterns;
};

/// One instruction of the output.
struct WhyEntry {
  /// The instruction's index in the explained listing.
  uint32_t InstrIndex = 0;
  Origin InstrOrigin = origin::Added;
  std::string Result;
  /// See Derivation::IsInferred.
  bool IsInferred = false;
  /// In pipeline order.
  std::vector<WhyStep> History;
};

/// Each member that is set must match.
struct WhyFilter {
  /// The instruction comes from this source instruction or, if that was folded,
  /// from those that it was folded into.
  std::optional<Origin> Source;
  /// The instruction's text contains this.
  std::string Match;
  /// The instruction's debug location, or a call that it was inlined at, is on
  /// this line of a file whose path ends with SourcePath.
  const DebugLocationReader *Locations = nullptr;
  std::string SourcePath;
  uint32_t SourceLine = 0;
  /// The trace step whose listing is explained; by default the last.
  std::optional<size_t> StepIndex;
  /// The instruction has this index in that listing.
  std::optional<uint32_t> InstrIndex;
};

/// Returns the request for a trace that explainInstrs() can read. It ends with
/// assembly unless \p TargetStage is set.
TraceRequest createWhyRequest(std::optional<Stage> TargetStage,
                              std::optional<Selector> RequestedSelector,
                              const AnalysisContext &Ctx);

/// Returns the TraceJob::StackDepth with which a hover can name a builder.
uint32_t getHoverStackDepth(const AnalysisContext &Ctx);

/// Returns the entries for one listing of \p Exp, in output order.
std::vector<WhyEntry> explainInstrs(const Expansion &Exp,
                                    const WhyFilter &Filter,
                                    const AnalysisContext &Ctx);

/// Returns "created", "rewritten" or "changed".
StringRef getActionName(const WhyStep &Step);

/// Returns a message such as "no C++ stacks: llc is stripped", or an empty
/// string if the LLVM in use provides stacks.
std::string getMissingStacksNote(const AnalysisContext &Ctx);

} // namespace mirls
