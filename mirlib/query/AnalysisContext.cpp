#include "mirlib/query/AnalysisContext.h"
#include "llvm/Support/ThreadPool.h"
#include <condition_variable>

namespace mirls {

namespace {

/// The state is reference-counted because a pool task may start after the loop
/// has completed.
struct ParallelLoopState {
  size_t NumIterations;
  llvm::function_ref<void(size_t)> Callback;
  std::atomic<size_t> NextIndex = 0;
  size_t NumCompleted = 0;
  /// Rethrown on the calling thread.
  std::exception_ptr Exception;
  std::mutex Mutex;
  std::condition_variable CompletionCondition;

  void runIterations() {
    for (size_t I; (I = NextIndex++) < NumIterations;) {
      std::exception_ptr Thrown;
      try {
        Callback(I);
      } catch (...) {
        Thrown = std::current_exception();
      }
      std::lock_guard Lock(Mutex);
      if (Thrown)
        Exception = Thrown;
      if (++NumCompleted == NumIterations)
        CompletionCondition.notify_all();
    }
  }
};

} // namespace

// ThreadPoolTaskGroup is unsuitable: its wait() runs unrelated tasks, so the
// result for one file would be delayed by other files.
void AnalysisContext::parallelFor(
    size_t NumIterations, llvm::function_ref<void(size_t)> Callback) const {
  auto Loop = std::make_shared<ParallelLoopState>();
  Loop->NumIterations = NumIterations;
  Loop->Callback = Callback;
  size_t Parallelism = Threads ? Threads->getMaxConcurrency() : 1;
  for (size_t ThreadIndex = 1;
       ThreadIndex < std::min(NumIterations, Parallelism); ++ThreadIndex)
    Threads->async([Loop] { Loop->runIterations(); });
  Loop->runIterations();
  std::unique_lock Lock(Loop->Mutex);
  Loop->CompletionCondition.wait(
      Lock, [&] { return Loop->NumCompleted == NumIterations; });
  if (Loop->Exception)
    std::rethrow_exception(Loop->Exception);
}

} // namespace mirls
