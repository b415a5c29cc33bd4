// Holds the smallest input that is known to reproduce a failure, and tests
// candidates to replace it.
#pragma once

#include "mirlib/backend/TransformIR.h"
#include "mirlib/refactor/reduce/Candidate.h"
#include "mirlib/refactor/reduce/LlcFailure.h"
#include "mirlib/refactor/reduce/Reduce.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Regex;
} // namespace llvm

namespace mirls {

/// What each candidate must make llc do.
struct ReductionGoal {
  /// Unset if llc succeeds.
  std::optional<LlcFailure> Failure;
  /// If set, a match in llc's output replaces the comparison of signatures.
  const llvm::Regex *Pattern = nullptr;
  /// The function that must keep its body; empty if it is unknown.
  std::string Function;

  bool isReproducedBy(const LlcResult &Result) const;
};

/// Whether \p Pattern matches the output of \p Result as FileCheck reads it.
bool matchesLlcOutput(const llvm::Regex &Pattern, const LlcResult &Result);

/// The result of every method is independent of the number of threads.
class Reducer {
public:
  /// Is called on any thread. Returns std::nullopt if there is no candidate.
  using Generator = std::function<std::optional<Candidate>()>;

  /// \p InputResult must reproduce \p Goal.
  Reducer(Candidate Input, LlcResult InputResult, ReductionGoal Goal,
          const AnalysisContext &Ctx,
          ReduceOptions::ProgressCallback OnProgress)
      : Goal(std::move(Goal)), Ctx(Ctx), OnProgress(std::move(OnProgress)),
        Best(std::move(Input)), BestResult(std::move(InputResult)) {}

  const Candidate &getBest() const { return Best; }
  const LlcResult &getBestResult() const { return BestResult; }
  const ReductionGoal &getGoal() const { return Goal; }
  const AnalysisContext &getContext() const { return Ctx; }

  /// Whether the request was cancelled or a job could not run. No candidate is
  /// tested afterwards.
  bool isStopped() const { return Ctx.isCancelled() || !ToolError.empty(); }
  const std::string &getToolError() const { return ToolError; }

  void beginPhase(StringRef Name);

  /// Accepts the first candidate that reproduces the goal, and returns its
  /// index. A candidate that was tested before is rejected.
  std::optional<size_t> acceptFirst(ArrayRef<Generator> Generators);
  bool tryCandidate(std::optional<Candidate> NewCandidate);

  /// Applies \p Transform to ever smaller ranges of the targets of the best
  /// candidate, which \p CountTargets counts.
  void runDeltaPass(
      llvm::function_ref<size_t()> CountTargets,
      llvm::function_ref<std::optional<Candidate>(TargetSelector)> Transform);

  /// Repeats \p RunRound until it accepts no candidate, or leaves at most \p
  /// MinInstructionCount instructions.
  void runToFixedPoint(size_t MinInstructionCount,
                       llvm::function_ref<void()> RunRound);

  /// Returns the index in FunctionHandle::getInstructions() of the instruction
  /// that a trace of the best candidate attributes the failure to.
  std::optional<uint32_t> findFailingInstruction() const;

private:
  size_t getParallelism() const;
  void reportProgress() const;

  const ReductionGoal Goal;
  const AnalysisContext &Ctx;
  const ReduceOptions::ProgressCallback OnProgress;
  Candidate Best;
  LlcResult BestResult;
  llvm::DenseSet<uint64_t> TestedHashes;
  size_t AcceptedCount = 0;
  std::string Phase, ToolError;
};

} // namespace mirls
