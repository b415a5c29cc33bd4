#include "selectors/sandbox/ProgramFilter.h"
#include <cerrno>
#include <fcntl.h>

namespace mirls {

using FilterRules = std::vector<SystemCallFilter::Rule>;

/// The system calls of the dynamic loader, LLVM's initialization, a sanitizer's
/// runtime, and a shell or Python wrapper.
constexpr int AllowedProgramCalls[] = {
    // Processes.
    SCMP_SYS(execve), SCMP_SYS(clone), SCMP_SYS(fork), SCMP_SYS(vfork),
    SCMP_SYS(wait4), SCMP_SYS(waitid), SCMP_SYS(set_tid_address),
    SCMP_SYS(set_robust_list), SCMP_SYS(rseq), SCMP_SYS(arch_prctl),
    SCMP_SYS(personality), SCMP_SYS(setrlimit), SCMP_SYS(mincore),
    SCMP_SYS(msync), SCMP_SYS(chdir), SCMP_SYS(fchdir), SCMP_SYS(umask),
    // Open descriptors.
    SCMP_SYS(close), SCMP_SYS(close_range), SCMP_SYS(dup), SCMP_SYS(dup2),
    SCMP_SYS(pipe), SCMP_SYS(pipe2), SCMP_SYS(pread64), SCMP_SYS(pwrite64),
    SCMP_SYS(readv), SCMP_SYS(select), SCMP_SYS(pselect6),
    // File metadata.
    SCMP_SYS(stat), SCMP_SYS(lstat), SCMP_SYS(newfstatat), SCMP_SYS(statx),
    SCMP_SYS(statfs), SCMP_SYS(fstatfs), SCMP_SYS(access), SCMP_SYS(faccessat),
    SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(getdents64),
    // Queries.
    SCMP_SYS(getcwd), SCMP_SYS(uname), SCMP_SYS(sysinfo), SCMP_SYS(getuid),
    SCMP_SYS(geteuid), SCMP_SYS(getgid), SCMP_SYS(getegid), SCMP_SYS(getgroups),
    SCMP_SYS(getppid), SCMP_SYS(getpgid), SCMP_SYS(getpgrp),
    SCMP_SYS(getrlimit), SCMP_SYS(getpriority), SCMP_SYS(sched_getaffinity),
    // Time.
    SCMP_SYS(clock_getres), SCMP_SYS(gettimeofday), SCMP_SYS(times),
    SCMP_SYS(clock_nanosleep), SCMP_SYS(nanosleep), SCMP_SYS(alarm),
    SCMP_SYS(setitimer), SCMP_SYS(rt_sigsuspend)};

/// On ENOSYS, a caller falls back to an older system call.
constexpr int UnimplementedProgramCalls[] = {
    SCMP_SYS(clone3), SCMP_SYS(faccessat2), SCMP_SYS(copy_file_range),
    SCMP_SYS(sendfile), SCMP_SYS(timer_create)};

static void addFileRules(FilterRules &Rules, bool HasRuleset) {
  const uint64_t WriteFlags = HasRuleset ? 0 : O_ACCMODE | O_CREAT | O_TRUNC;
  for (auto [Call, FlagsIndex] :
       {std::pair<int, unsigned>{SCMP_SYS(openat), 2}, {SCMP_SYS(open), 1}}) {
    Rules.push_back({SCMP_ACT_ALLOW, Call, FlagsIndex, WriteFlags, 0});
    for (uint64_t Flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC})
      if (WriteFlags & Flag)
        Rules.push_back({SCMP_ACT_ERRNO(EACCES), Call, FlagsIndex, Flag, Flag});
  }
  // Landlock restricts these to ProgramInvocation::WritableDirectory.
  if (HasRuleset)
    for (int Call :
         {SCMP_SYS(mkdir), SCMP_SYS(mkdirat), SCMP_SYS(rmdir), SCMP_SYS(unlink),
          SCMP_SYS(unlinkat), SCMP_SYS(rename), SCMP_SYS(renameat)})
      Rules.push_back({SCMP_ACT_ALLOW, Call});
  // Python's FIOCLEX falls back to fcntl(2) only on ENOTTY.
  Rules.push_back({SCMP_ACT_ERRNO(ENOTTY), SCMP_SYS(ioctl)});
}

static void addSignalRules(FilterRules &Rules, bool HasSignalScope) {
  const uint64_t PidMask = HasSignalScope ? 0 : UINT32_MAX;
  for (int Call : {SCMP_SYS(kill), SCMP_SYS(tgkill)})
    Rules.push_back(
        {SCMP_ACT_ALLOW, Call, 0, PidMask, SystemCallFilter::OwnPid});
  // F_SETOWN, or a lower RLIMIT_CPU, would signal another process.
  for (uint64_t Command :
       {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL})
    Rules.push_back({SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1, UINT32_MAX, Command});
  Rules.push_back({SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 0, UINT32_MAX, 0});
}

SystemCallFilter createProgramFilter(bool HasRuleset, bool HasSignalScope) {
  FilterRules Rules;
  for (int Call : UnimplementedProgramCalls)
    Rules.push_back({SCMP_ACT_ERRNO(ENOSYS), Call});
  // nice(1) would print a warning. This reports success and has no effect.
  Rules.push_back({SCMP_ACT_ERRNO(0), SCMP_SYS(setpriority)});
  addFileRules(Rules, HasRuleset);
  addSignalRules(Rules, HasSignalScope);
  return SystemCallFilter(AllowedProgramCalls, Rules);
}

} // namespace mirls
