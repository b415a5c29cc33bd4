#include "selectors/sandbox/JobClock.h"
#include "mirlib/support/Limits.h"
#include <utility>

using std::chrono::steady_clock;

namespace mirls {

/// Also the grace period of a cancelled job: finishing a short job is cheaper
/// than replacing its worker.
constexpr std::chrono::milliseconds PollInterval(100);
constexpr std::chrono::milliseconds GroupSampleInterval(400);

JobClock::JobClock(pid_t Pid, std::chrono::milliseconds Timeout,
                   const std::atomic<bool> *CancelFlag)
    : Pid(Pid), Timeout(Timeout), CancelFlag(CancelFlag) {
  clock_getcpuclockid(Pid, &CpuClock);
  CpuTimeAtStart = CpuTimeAtLastProgress = getCpuTime();
}

/// Returns 0 after the process has exited.
std::chrono::nanoseconds JobClock::getCpuTime() const {
  timespec CpuTime = {};
  clock_gettime(CpuClock, &CpuTime);
  return std::chrono::seconds(CpuTime.tv_sec) +
         std::chrono::nanoseconds(CpuTime.tv_nsec);
}

JobClock::JobState JobClock::computeState() {
  const TimePoint Now = steady_clock::now();
  if (Now - StartTime < PollInterval)
    return Running;
  if (CancelFlag && *CancelFlag)
    return Cancelled;
  if (IsGroupTracked &&
      Now - LastGroupSampleTime >= std::min(GroupSampleInterval, Timeout / 2)) {
    LastGroupSampleTime = Now;
    GroupUsage = measureProcessGroup(Pid);
  }
  if (GroupUsage.AnonymousBytes > limits::MaxWorkerMemoryBytes)
    return OutOfMemory;
  const std::chrono::nanoseconds CpuTime =
      std::max(getCpuTime(), GroupUsage.CpuTime);
  if (std::exchange(CpuTimeAtLastProgress, CpuTime) != CpuTime ||
      GroupUsage.HasRunnableProcess)
    LastProgressTime = Now;
  if (CpuTime - CpuTimeAtStart >= Timeout)
    return TimedOut;
  if (Now - LastProgressTime >= Timeout)
    return Stalled;
  return Now - StartTime >= limits::StarvationFactor * Timeout ? Starved
                                                               : Running;
}

bool JobClock::waitForEvents(llvm::MutableArrayRef<pollfd> PollFDs) {
  while ((State = computeState()) == Running)
    if (poll(PollFDs.data(), PollFDs.size(), PollInterval.count()) > 0)
      return true;
  return false;
}

bool JobClock::waitUntilReadable(int FD) {
  pollfd PollFD = {FD, POLLIN, 0};
  return waitForEvents(PollFD);
}

JobFailure JobClock::getInterruptionFailure() const {
  return {JobFailure::Unavailable, State == Cancelled
                                       ? "the job was cancelled"
                                       : "the machine is too busy to run LLVM"};
}

} // namespace mirls
