// The timeout policy for a process that runs a job.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include "selectors/sandbox/ProcessGroupUsage.h"
#include "llvm/ADT/ArrayRef.h"
#include <atomic>
#include <chrono>
#include <poll.h>
#include <sys/types.h>

namespace mirls {

/// Measures the process's CPU time instead of wall time, so that a loaded
/// machine does not cause false timeouts.
class JobClock {
public:
  enum JobState {
    Running,
    TimedOut,
    /// The process has used no CPU time for the duration of Timeout.
    Stalled,
    /// The process runs, but gets too small a share of the CPU.
    Starved,
    Cancelled,
    /// Only after trackProcessGroup().
    OutOfMemory,
  };

  /// \p CancelFlag may be null.
  JobClock(pid_t Pid, std::chrono::milliseconds Timeout,
           const std::atomic<bool> *CancelFlag);

  /// Also counts the CPU time of the other processes in the group that the
  /// process leads, and limits the group's resident memory.
  void trackProcessGroup() { IsGroupTracked = true; }

  /// Returns false if getState() is no longer Running before \p FD becomes
  /// readable.
  bool waitUntilReadable(int FD);
  /// Like waitUntilReadable(), for any of \p PollFDs; sets their `revents`.
  bool waitForEvents(llvm::MutableArrayRef<pollfd> PollFDs);
  JobState getState() const { return State; }
  /// Returns true if the wait ended for a reason that is unrelated to the job
  /// and the process.
  bool wasInterrupted() const { return State == Starved || State == Cancelled; }
  JobFailure getInterruptionFailure() const;
  /// Returns the CPU time that the process has used since construction.
  std::chrono::nanoseconds getElapsedCpuTime() const {
    return getCpuTime() - CpuTimeAtStart;
  }

private:
  using TimePoint = std::chrono::steady_clock::time_point;

  std::chrono::nanoseconds getCpuTime() const;
  JobState computeState();

  const pid_t Pid;
  const std::chrono::milliseconds Timeout;
  const std::atomic<bool> *const CancelFlag;
  const TimePoint StartTime = std::chrono::steady_clock::now();
  TimePoint LastProgressTime = StartTime, LastGroupSampleTime = StartTime;
  bool IsGroupTracked = false;
  ProcessGroupUsage GroupUsage;
  clockid_t CpuClock = CLOCK_MONOTONIC;
  std::chrono::nanoseconds CpuTimeAtStart, CpuTimeAtLastProgress;
  JobState State = Running;
};

} // namespace mirls
