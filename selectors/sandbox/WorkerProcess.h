// mirls's handle on one worker process.
#pragma once

#include "selectors/sandbox/Zygote.h"
#include <atomic>
#include <expected>

namespace mirls {

class JobClock;

struct WorkerJob {
  JobHandler Handler = nullptr;
  Json Data;
  StringRef Text;
  std::chrono::milliseconds Timeout = std::chrono::seconds(15);
  /// Jobs with equal keys may run in one process. A job without a key gets a
  /// process that runs no other, because LLVM's flags, targets and passes keep
  /// process-wide state that cannot be reset.
  std::optional<uint64_t> SharingKey;
  /// Redirects stderr to stdout, like `2>&1`.
  bool MergeStderr = false;
  const std::atomic<bool> *CancelFlag = nullptr;
};

struct WorkerOutcome {
  /// The handler's partial results, followed by its return value unless the job
  /// failed.
  std::vector<Message> Reports;
  std::string Stdout, Stderr;
  bool WasFileAccessDenied = false;
  std::optional<JobFailure> Failure;
  /// Set if the job completed.
  std::chrono::nanoseconds CpuTime{};
};

class WorkerProcess {
public:
  /// Does not wait for the fork.
  static std::expected<std::unique_ptr<WorkerProcess>, std::error_code>
  requestFork(Zygote &Parent);
  ~WorkerProcess();

  /// Must succeed before run(). Restarts \p Parent if it does not respond.
  std::error_code waitUntilStarted(Zygote &Parent);
  WorkerOutcome run(const WorkerJob &Job);
  /// Returns true if the process was killed or stopped externally.
  bool wasLost() const { return WasLost; }

private:
  bool waitForExit(Deadline EndTime) const;
  bool readOutput(WorkerOutcome &Outcome);
  bool exchangeMessages(const WorkerJob &Job, JobClock &Clock,
                        WorkerOutcome &Outcome);
  JobFailure getFailure(const JobClock &Clock, WorkerOutcome &Outcome);

  pid_t Pid = -1;
  unsigned ZygoteGeneration = 0;
  bool WasLost = false;
  /// The output goes through pipes, to which RLIMIT_FSIZE does not apply.
  FileDescriptor Socket, Stdout, Stderr, CrashPipe;
};

} // namespace mirls
