#pragma once

#include <chrono>
#include <sys/types.h>

namespace mirls {

struct ProcessGroupUsage {
  /// Includes the children that the processes have reaped.
  std::chrono::nanoseconds CpuTime{};
  /// The resident memory that no file backs.
  size_t AnonymousBytes = 0;
  /// Whether a process is running, or waits for a CPU or a disk.
  bool HasRunnableProcess = false;
};

/// Returns the total usage of the processes in the group \p GroupId. Reads the
/// status of every process, because not every kernel lists a process's
/// children.
ProcessGroupUsage measureProcessGroup(pid_t GroupId);

} // namespace mirls
