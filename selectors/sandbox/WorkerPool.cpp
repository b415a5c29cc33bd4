#include "selectors/sandbox/WorkerPool.h"
#include "selectors/sandbox/ResourceLimits.h"

namespace mirls {

WorkerPool::WorkerPool(unsigned Concurrency, ZygoteHooks Hooks,
                       JobHandler Calibrate, unsigned CachedKeyCount)
    : Parent(Hooks), Calibrate(Calibrate),
      MaxSpareCount(std::min(Concurrency, 4U)),
      MaxSharedCount(std::min(2 * Concurrency + CachedKeyCount,
                              getMaxSharedWorkerCount())) {}

WorkerPool::WorkerPtr WorkerPool::takeSharedWorker(uint64_t SharingKey) {
  // A new worker takes about this long to start and to create its subtarget.
  constexpr std::chrono::milliseconds MaxWaitTime(5);
  std::unique_lock Lock(Mutex);
  auto FindIdleWorker = [&] {
    return std::ranges::find_last(SharedWorkers, SharingKey,
                                  [](const auto &Entry) { return Entry.first; })
        .begin();
  };
  WorkerReturned.wait_for(Lock, MaxWaitTime, [&] {
    return FindIdleWorker() != SharedWorkers.end() ||
           !llvm::is_contained(BusyKeys, SharingKey);
  });
  BusyKeys.push_back(SharingKey);
  const auto It = FindIdleWorker();
  if (It == SharedWorkers.end())
    return nullptr;
  WorkerPtr Worker = std::move(It->second);
  SharedWorkers.erase(It);
  return Worker;
}

void WorkerPool::returnSharedWorker(uint64_t SharingKey, WorkerPtr Worker) {
  WorkerPtr EvictedWorker;
  std::lock_guard Lock(Mutex);
  BusyKeys.erase(llvm::find(BusyKeys, SharingKey));
  WorkerReturned.notify_all();
  if (!Worker)
    return;
  if (SharedWorkers.size() >= MaxSharedCount) {
    EvictedWorker = std::move(SharedWorkers.front().second);
    SharedWorkers.erase(SharedWorkers.begin());
  }
  SharedWorkers.emplace_back(SharingKey, std::move(Worker));
}

std::expected<WorkerPool::WorkerPtr, std::error_code>
WorkerPool::takeUnusedWorker(bool ShouldReplenish) {
  std::lock_guard Lock(Mutex);
  // With this many keys, the next one will probably need a new worker too.
  ShouldReplenish |= SharedWorkers.size() > MaxSharedCount / 2;
  while (SpareWorkers.size() <= (ShouldReplenish ? MaxSpareCount : 0)) {
    auto NewWorker = WorkerProcess::requestFork(Parent);
    if (!NewWorker && SpareWorkers.empty())
      return NewWorker;
    if (!NewWorker)
      break;
    SpareWorkers.push_back(std::move(*NewWorker));
  }
  WorkerPtr Worker = std::move(SpareWorkers.front());
  SpareWorkers.pop_front();
  return Worker;
}

void WorkerPool::discardIdleWorkers() {
  std::lock_guard Lock(Mutex);
  SpareWorkers.clear();
  SharedWorkers.clear();
}

WorkerOutcome WorkerPool::run(const WorkerJob &Job) {
  if (const std::optional<std::string> &Message = Parent.getKernelError())
    return {.Failure = JobFailure{JobFailure::Unavailable, *Message}};
  WorkerOutcome Outcome;
  LLVMSlowdown.runWithTimeout(
      Job.Timeout,
      [&](std::chrono::milliseconds Timeout) {
        WorkerJob ScaledJob = Job;
        ScaledJob.Timeout = Timeout;
        Outcome = runInWorker(ScaledJob);
        if (!Outcome.Failure || Outcome.Failure->Kind != JobFailure::Timeout)
          return false;
        Outcome.Failure->Message = formatScaledTimeout(Timeout);
        return Calibrate != nullptr;
      },
      [&](std::chrono::milliseconds Timeout) {
        const std::string Text = createCalibrationModule();
        const WorkerOutcome Result = runInWorker(
            {.Handler = Calibrate, .Text = Text, .Timeout = Timeout});
        return Result.Failure ? std::nullopt : std::optional(Result.CpuTime);
      });
  return Outcome;
}

WorkerOutcome WorkerPool::runInWorker(const WorkerJob &Job) {
  // Retries if the worker was killed externally, which is not a failure of the
  // job. The second attempt may only detect that the zygote was killed too.
  constexpr unsigned MaxAttempts = 3;
  for (unsigned Attempt = 1;; ++Attempt) {
    std::expected<WorkerPtr, std::error_code> Worker =
        Job.SharingKey ? takeSharedWorker(*Job.SharingKey) : nullptr;
    if (!*Worker)
      Worker =
          takeUnusedWorker(/*ShouldReplenish=*/!Job.SharingKey && Attempt == 1);
    const std::error_code StartError =
        Worker ? (*Worker)->waitUntilStarted(Parent) : Worker.error();

    WorkerOutcome Outcome;
    if (StartError)
      Outcome.Failure = {JobFailure::Unavailable,
                         "cannot start a worker process: " +
                             formatResourceError(StartError)};
    else
      Outcome = (*Worker)->run(Job);

    if (Job.SharingKey)
      returnSharedWorker(*Job.SharingKey,
                         Outcome.Failure ? nullptr : std::move(*Worker));
    if (!Outcome.Failure || Attempt == MaxAttempts ||
        !(StartError || (*Worker)->wasLost()))
      return Outcome;
    // The idle workers were probably killed too, or hold the exhausted
    // resource.
    discardIdleWorkers();
  }
}

} // namespace mirls
