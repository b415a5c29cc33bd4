// Assigns each job a worker process that no other job can have influenced.
#pragma once

#include "mirlib/support/TimeoutScale.h"
#include "selectors/sandbox/WorkerProcess.h"
#include <condition_variable>
#include <deque>

namespace mirls {

/// Thread-safe. No caller waits for another: there are as many workers as
/// running jobs.
class WorkerPool {
public:
  /// \p Concurrency is how many jobs usually run at once. \p Calibrate, if
  /// set, processes its text as Slowdown::Calibration describes. Idle
  /// workers are kept for about \p CachedKeyCount more sharing keys.
  WorkerPool(unsigned Concurrency, ZygoteHooks Hooks,
             JobHandler Calibrate = nullptr, unsigned CachedKeyCount = 0);

  /// Extends the timeout if LLVM is slower than an optimized build.
  WorkerOutcome run(const WorkerJob &Job);

  /// Runs \p Job and returns the result of \p ParseOutcome. If that throws on a
  /// malformed reply, it is called again with a Crash failure.
  template <typename OutcomeParser>
  auto run(const WorkerJob &Job, OutcomeParser ParseOutcome) {
    try {
      return ParseOutcome(run(Job));
    } catch (const Json::exception &) {
      return ParseOutcome(
          {.Failure = JobFailure{JobFailure::Crash, "a malformed reply"}});
    }
  }

  /// Terminates all workers; running and future jobs then fail.
  void shutDown() { Parent.shutDown(); }

private:
  using WorkerPtr = std::unique_ptr<WorkerProcess>;

  WorkerOutcome runInWorker(const WorkerJob &Job);
  /// Each call needs one of returnSharedWorker(), with null if the job failed.
  WorkerPtr takeSharedWorker(uint64_t SharingKey);
  void returnSharedWorker(uint64_t SharingKey, WorkerPtr Worker);
  std::expected<WorkerPtr, std::error_code>
  takeUnusedWorker(bool ShouldReplenish);
  void discardIdleWorkers();

  Zygote Parent;
  const JobHandler Calibrate;
  Slowdown LLVMSlowdown;
  const unsigned MaxSpareCount, MaxSharedCount;
  std::mutex Mutex;
  /// Pre-forked workers that have not run a job, oldest first.
  std::deque<WorkerPtr> SpareWorkers;
  /// Idle workers with their WorkerJob::SharingKey, most recently used last.
  std::vector<std::pair<uint64_t, WorkerPtr>> SharedWorkers;
  /// The SharingKey of each running job.
  std::vector<uint64_t> BusyKeys;
  std::condition_variable WorkerReturned;
};

} // namespace mirls
