#include "mirlib/refactor/reduce/Reducer.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/refactor/NormalizeOutput.h"
#include "mirlib/trace/Tracer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ThreadPool.h"

namespace mirls {

bool matchesLlcOutput(const llvm::Regex &Pattern, const LlcResult &Result) {
  // A test of a failure discards the code.
  return Pattern.match(collapseBlanks(Result.Stderr)) ||
         (Result.isSuccess() && Pattern.match(collapseBlanks(Result.Stdout)));
}

bool ReductionGoal::isReproducedBy(const LlcResult &Result) const {
  if (!hasTerminated(Result) || Result.isSuccess() == Failure.has_value())
    return false;
  const std::vector<LlcFailure> Failures = parseLlcFailures(Result);
  if (!Pattern)
    return llvm::any_of(Failures, [&](const LlcFailure &Other) {
      return Other.isSameAs(*Failure);
    });
  // An invalid candidate fails before any pass, and llc quotes its text.
  return matchesLlcOutput(*Pattern, Result) &&
         parseParserErrors(Result.Stderr, "input.mir").empty() &&
         (!Failure || llvm::any_of(Failures, [&](const LlcFailure &Other) {
           return Other.PassTitle == Failure->PassTitle;
         }));
}

void Reducer::beginPhase(StringRef Name) {
  Phase = Name;
  reportProgress();
}

void Reducer::reportProgress() const {
  if (OnProgress)
    OnProgress({Phase, Best.countInstructions(), TestedHashes.size()});
}

size_t Reducer::getParallelism() const {
  return Ctx.Threads ? Ctx.Threads->getMaxConcurrency() : 1;
}

static uint64_t hashCandidate(const Candidate &Input) {
  // DenseSet reserves the two largest values.
  return llvm::hash_combine(Input.File->getText(), Input.Flags.getHash()) >> 1;
}

/// Whether the verifier finds an error in the input of \p NewResult that is not
/// in \p OldResult. This matters if the goal is itself such an error.
static bool addsInputError(const LlcResult &OldResult,
                           const LlcResult &NewResult) {
  const std::vector<LlcFailure> OldFailures = parseLlcFailures(OldResult);
  return llvm::any_of(
      parseLlcFailures(NewResult), [&](const LlcFailure &Failure) {
        return Failure.IsInputInvalid &&
               llvm::none_of(OldFailures, [&](const LlcFailure &Old) {
                 return Old.isSameAs(Failure);
               });
      });
}

std::optional<size_t> Reducer::acceptFirst(ArrayRef<Generator> Generators) {
  struct Trial {
    std::optional<Candidate> Input;
    uint64_t Hash = 0;
    LlcResult Result;
    bool IsReproduced = false;
  };
  TestedHashes.insert(hashCandidate(Best));
  for (size_t First = 0; First < Generators.size() && !isStopped();
       First += getParallelism()) {
    std::vector<Trial> Trials(
        std::min(getParallelism(), Generators.size() - First));
    Ctx.parallelFor(Trials.size(), [&](size_t Index) {
      Trial &T = Trials[Index];
      T.Input = Generators[First + Index]();
      if (T.Input)
        T.Hash = hashCandidate(*T.Input);
      if (!T.Input || TestedHashes.contains(T.Hash))
        return T.Input.reset();
      T.Result = T.Input->runLlc(Ctx);
      T.IsReproduced = Goal.isReproducedBy(T.Result) &&
                       !addsInputError(BestResult, T.Result);
    });
    for (auto [Index, T] : llvm::enumerate(Trials)) {
      if (!T.Input || Ctx.isCancelled())
        continue;
      TestedHashes.insert(T.Hash);
      if (T.Result.Failure && T.Result.Failure->Kind == JobFailure::Unavailable)
        ToolError = T.Result.Failure->Message;
      if (!T.IsReproduced)
        continue;
      Best = std::move(*T.Input);
      BestResult = std::move(T.Result);
      ++AcceptedCount;
      reportProgress();
      return First + Index;
    }
    reportProgress();
  }
  return std::nullopt;
}

bool Reducer::tryCandidate(std::optional<Candidate> NewCandidate) {
  return acceptFirst(Generator([&] { return NewCandidate; })).has_value();
}

void Reducer::runDeltaPass(
    llvm::function_ref<size_t()> CountTargets,
    llvm::function_ref<std::optional<Candidate>(TargetSelector)> Transform) {
  uint32_t Count = isStopped() ? 0 : CountTargets();
  for (uint32_t ChunkSize = Count; Count > 0 && !isStopped();
       ChunkSize = (std::min(ChunkSize, 2 * Count) + 1) / 2) {
    // From the last chunk to the first, so that a change keeps the indexes of
    // the targets that remain to be tried.
    for (uint32_t End = Count; End > 0 && !isStopped();) {
      std::vector<uint32_t> Begins;
      std::vector<Generator> Generators;
      while (End > 0 && Generators.size() < getParallelism()) {
        const TargetSelector Chunk{End - std::min(End, ChunkSize), End};
        Generators.emplace_back([=] { return Transform(Chunk); });
        Begins.push_back(End = Chunk.Begin);
      }
      if (const std::optional<size_t> Index = acceptFirst(Generators)) {
        Count = CountTargets();
        End = std::min(Begins[*Index], Count);
      }
    }
    if (ChunkSize == 1)
      break;
  }
}

void Reducer::runToFixedPoint(size_t MinInstructionCount,
                              llvm::function_ref<void()> RunRound) {
  size_t OldCount = 0;
  do {
    OldCount = AcceptedCount;
    RunRound();
  } while (OldCount != AcceptedCount && !isStopped() &&
           Best.countInstructions() > MinInstructionCount);
}

std::optional<uint32_t> Reducer::findFailingInstruction() const {
  // A delta pass on fewer instructions is faster than a trace.
  constexpr size_t MinInstructionCount = 12;
  const std::vector<FunctionHandle> Functions = getFunctionHandles(*Best.File);
  if (isStopped() || !Goal.Failure || Functions.size() != 1 ||
      Functions[0].getInstructions().size() < MinInstructionCount)
    return std::nullopt;
  const Expansion Result = expandFunction(
      *Best.File, Functions[0], {Best.Flags}, {.ForceVerifier = false}, Ctx);
  for (const TraceError *Error : Result.Trace->getErrors())
    if (Error->FailingInstr && isSourceInstr(*Error->FailingInstr))
      return Error->FailingInstr;
  return std::nullopt;
}

} // namespace mirls
