#include "selectors/sandbox/ResourceLimits.h"
#include "mirlib/support/LLVM.h"
#include "mirlib/support/TimeoutScale.h"
#include <filesystem>
#include <fstream>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mirls {

/// A limit above this does not constrain any number of jobs.
constexpr int64_t UnconstrainingLimit = 4096;
constexpr const char *CgroupTaskLimitPath = "/sys/fs/cgroup/pids.max";

template <typename Resource> static int64_t getSoftLimit(Resource ResourceId) {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(ResourceId, &Limit);
  return std::min<rlim_t>(Limit.rlim_cur, UnconstrainingLimit);
}

static int64_t readNumberFile(const char *Path, int64_t DefaultValue) {
  int64_t Value = 0;
  return std::ifstream(Path) >> Value ? Value : DefaultValue;
}

/// RLIMIT_NPROC counts the threads of all processes of the user.
static int64_t countUserThreads() {
  int64_t Count = 0;
  std::error_code Error;
  for (const auto &Entry : std::filesystem::directory_iterator("/proc", Error))
    if (struct stat Status;
        !Entry.is_symlink(Error) &&
        stat((Entry.path() / "task").c_str(), &Status) == 0 &&
        Status.st_uid == getuid())
      Count += Status.st_nlink - 2;
  return Count;
}

/// Returns how many more processes and threads can start, as of the first call.
static int64_t getFreeTaskCount() {
  static const int64_t Count = [] {
    int64_t UserCount = getSoftLimit(RLIMIT_NPROC);
    if (UserCount < UnconstrainingLimit && getuid() != 0)
      UserCount -= countUserThreads();
    return std::min(UserCount,
                    readNumberFile(CgroupTaskLimitPath, INT32_MAX) -
                        readNumberFile("/sys/fs/cgroup/pids.current", 0));
  }();
  return Count;
}

// Shared workers get a quarter of each resource. A worker has four descriptors,
// and eight while it starts. A job needs a thread, its worker, a spare worker,
// and the previous worker until that has exited.
unsigned getMaxJobCount() {
  constexpr int64_t ReservedDescriptors = 8, ReservedTasks = 2;
  return std::max<int64_t>(
      1,
      std::min((getSoftLimit(RLIMIT_NOFILE) * 3 / 4 - ReservedDescriptors) / 12,
               (getFreeTaskCount() * 3 / 4 - ReservedTasks) / 4));
}

unsigned getMaxSharedWorkerCount() {
  return std::max<int64_t>(
      1, std::min(getSoftLimit(RLIMIT_NOFILE) / 16, getFreeTaskCount() / 4));
}

std::string formatResourceError(std::error_code Error) {
  auto FormatLimit = [&](StringRef Name, int64_t Value) -> std::string {
    return formatv("{0} (the limit on {1} is {2})", Error.message(), Name,
                   Value);
  };
  if (Error == std::errc::too_many_files_open)
    return FormatLimit("open files, 'ulimit -n',", sysconf(_SC_OPEN_MAX));
  if (Error != std::errc::resource_unavailable_try_again)
    return Error.message();
  const int64_t CgroupLimit = readNumberFile(CgroupTaskLimitPath, INT64_MAX);
  const int64_t UserLimit = sysconf(_SC_CHILD_MAX);
  if (UserLimit >= 0 && UserLimit < CgroupLimit)
    return FormatLimit("processes, 'ulimit -u',", UserLimit);
  return CgroupLimit == INT64_MAX
             ? Error.message()
             : FormatLimit("the cgroup's tasks, pids.max,", CgroupLimit);
}

std::string formatScaledTimeout(std::chrono::milliseconds Timeout) {
  return formatv("{0:F1} s",
                 std::chrono::duration<double>(scaleTimeout(Timeout)).count());
}

} // namespace mirls
