// Computes the passes that lower a function to the requested stage.
#pragma once

#include "mirlib/backend/Trace.h"
#include "mirlib/query/AnalysisContext.h"
#include "mirlib/source/FunctionHandle.h"
#include "mirlib/trace/Stage.h"

namespace mirls {

/// A default-constructed request selects the passes of the RUN line.
struct TraceRequest {
  std::optional<Stage> TargetStage;
  /// Applies to an IR function. Without TargetStage, it implies
  /// Stage::Selected.
  std::optional<Selector> RequestedSelector;
  std::vector<std::string> Passes;
  /// Whether the RUN line's passes run first, before the passes up to
  /// TargetStage.
  bool StartsWithRunLinePasses = false;
  /// See TraceJob::CheckOutput.
  bool CheckOutput = false;
  bool SnapshotEveryPass = false;
  bool IsForHover = false;
  /// Whether to verify after each pass even without -verify-machineinstrs.
  bool ForceVerifier = true;
  /// See TraceJob::StackDepth.
  uint32_t StackDepth = 0;

  bool isRunLine() const {
    return !TargetStage && !RequestedSelector && Passes.empty();
  }
};

/// The members have the same meaning as those of TraceJob.
struct PassPlan {
  LlcFlags Flags;
  std::vector<std::string> Passes;
  bool RunPipeline = false;
  std::vector<std::string> SnapshotPasses;
  bool CheckOutput = false;
  bool SnapshotEveryPass = false;
  bool IsForHover = false;
  /// The number of leading elements of Passes that come from the RUN line.
  size_t NumRunLinePasses = 0;
  std::optional<Selector> RequestedSelector;
  /// See TraceRequest::ForceVerifier.
  bool ForceVerifier = true;
  uint32_t StackDepth = 0;
  /// The names of the passes that the RUN line runs. Set only if mirls added
  /// passes that the function was not written for.
  std::optional<std::vector<std::string>> RunLinePasses;

  /// Whether the function may not meet the preconditions of \p Pass.
  bool isOutsideRunLine(const PassName &Pass) const {
    return RunLinePasses && !llvm::is_contained(*RunLinePasses, Pass.Name);
  }

  /// Whether a function's output depends on the code of the other functions.
  bool needsWholeModule() const;
  /// Returns the flags of the llc commands that execute this plan when run in
  /// sequence.
  std::vector<LlcFlags> getLlcCommands() const;
  bool operator==(const PassPlan &) const = default;
};

/// Returns one plan for all of \p Functions, which starts at the earliest
/// LoweringState among them.
llvm::Expected<PassPlan> createPassPlan(const SourceFile &File,
                                        ArrayRef<FunctionHandle> Functions,
                                        const Configuration &Config,
                                        const TraceRequest &Request,
                                        const AnalysisContext &Ctx);

/// Returns the stages that \p Function has not yet completed.
llvm::Expected<std::vector<Stage>>
getRemainingStages(const SourceFile &File, const FunctionHandle &Function,
                   const Configuration &Config, std::optional<Selector> Sel,
                   const AnalysisContext &Ctx);

/// Formats the pass-selection flags of \p Flags in command-line syntax.
std::string formatPassFlags(const LlcFlags &Flags);

void setSelectorFlags(LlcFlags &Flags, Selector Sel);
/// Returns the selector that \p Flags enable, or else SelectionDAG.
Selector getSelectorFromFlags(const LlcFlags &Flags);

/// Returns the machine function for \p Function if \p Function is its IR
/// definition and \p Request runs passes that need MIR input. Otherwise returns
/// \p Function.
FunctionHandle selectInputFunction(const SourceFile &File,
                                   const FunctionHandle &Function,
                                   const Configuration &Config,
                                   const TraceRequest &Request);

} // namespace mirls
