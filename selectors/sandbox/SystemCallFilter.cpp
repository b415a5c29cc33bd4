#include "selectors/sandbox/SystemCallFilter.h"
#include "mirlib/support/Limits.h"
#include "selectors/sandbox/Channel.h"
#include "llvm/Support/Compiler.h"
#include <fcntl.h>
#include <linux/seccomp.h>
#include <memory>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace mirls {

constexpr int DefaultAllowedCalls[] = {SCMP_SYS(recvfrom),
                                       SCMP_SYS(sendmsg),
                                       SCMP_SYS(ppoll),
                                       SCMP_SYS(write),
                                       SCMP_SYS(brk),
                                       SCMP_SYS(mmap),
                                       SCMP_SYS(munmap),
                                       SCMP_SYS(mremap),
                                       SCMP_SYS(madvise),
                                       SCMP_SYS(mprotect),
                                       SCMP_SYS(futex),
                                       SCMP_SYS(lseek),
                                       SCMP_SYS(fstat),
                                       SCMP_SYS(writev),
                                       SCMP_SYS(read),
                                       SCMP_SYS(getpid),
                                       SCMP_SYS(gettid),
                                       SCMP_SYS(getrandom),
                                       SCMP_SYS(getrusage),
                                       SCMP_SYS(clock_gettime),
                                       SCMP_SYS(rt_sigaction),
                                       SCMP_SYS(rt_sigprocmask),
                                       SCMP_SYS(rt_sigreturn),
                                       SCMP_SYS(sigaltstack),
                                       SCMP_SYS(dup3),
                                       SCMP_SYS(sched_yield),
                                       SCMP_SYS(exit_group),
                                       SCMP_SYS(exit),
                                       SCMP_SYS(restart_syscall),
                                       SCMP_SYS(poll)};

/// seccomp_load() would allocate, which the fork of a multithreaded process
/// must not, and would compile the filter again for each worker.
static std::vector<sock_filter> exportProgram(scmp_filter_ctx Context) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC | O_NONBLOCK) != 0)
    return {};
  const FileDescriptor ReadEnd(Ends[0]), WriteEnd(Ends[1]);
  if (seccomp_export_bpf(Context, WriteEnd.get()) != 0)
    return {};
  std::vector<sock_filter> Program(BPF_MAXINSNS);
  const ssize_t Size =
      read(ReadEnd.get(), Program.data(), Program.size() * sizeof(sock_filter));
  Program.resize(std::max<ssize_t>(Size, 0) / sizeof(sock_filter));
  return Program;
}

SystemCallFilter::SystemCallFilter(ArrayRef<int> AllowedCalls,
                                   ArrayRef<Rule> Rules) {
  const std::unique_ptr<void, void (*)(scmp_filter_ctx)> Context(
      seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release);
  bool IsValid =
      Context && seccomp_attr_set(Context.get(), SCMP_FLTATR_ACT_BADARCH,
                                  SCMP_ACT_KILL_PROCESS) == 0;
  // The kernel evaluates a new filter for every system call, to cache it. A
  // binary tree makes that faster than the default list does.
  IsValid = IsValid &&
            seccomp_attr_set(Context.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2) == 0;
  auto AddRule = [&](const Rule &R) {
    const scmp_arg_cmp Condition = {R.ArgumentIndex, SCMP_CMP_MASKED_EQ, R.Mask,
                                    R.Value};
    IsValid =
        IsValid && seccomp_rule_add_array(Context.get(), R.Action, R.Call,
                                          R.Mask ? 1 : 0, &Condition) == 0;
  };
  for (ArrayRef<int> Calls : {ArrayRef(DefaultAllowedCalls), AllowedCalls})
    for (int Call : Calls)
      AddRule({SCMP_ACT_ALLOW, Call});
  llvm::for_each(Rules, AddRule);
  if (IsValid)
    Program = exportProgram(Context.get());
}

template <typename Resource>
static bool lowerResourceLimit(Resource ResourceId, rlim_t MaxValue) {
  rlimit Limit;
  if (getrlimit(ResourceId, &Limit) != 0)
    return false;
  Limit.rlim_cur = Limit.rlim_max = std::min(Limit.rlim_cur, MaxValue);
  return setrlimit(ResourceId, &Limit) == 0;
}

bool SystemCallFilter::apply([[maybe_unused]] bool LimitsDataSize) const {
  // A sanitizer's shadow memory would count against the limit.
#if !LLVM_ADDRESS_SANITIZER_BUILD && !LLVM_THREAD_SANITIZER_BUILD
  if (LimitsDataSize &&
      !lowerResourceLimit(RLIMIT_DATA, limits::MaxWorkerMemoryBytes))
    return false;
#endif
  for (sock_filter &Instr : Program)
    if (Instr.k == OwnPid)
      Instr.k = getpid();
  const sock_fprog Filter = {static_cast<unsigned short>(Program.size()),
                             Program.data()};
  return lowerResourceLimit(RLIMIT_CORE, 0) &&
         lowerResourceLimit(RLIMIT_FSIZE, limits::MaxWorkerOutputBytes) &&
         prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter) == 0;
}

} // namespace mirls
