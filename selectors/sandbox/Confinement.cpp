// Too many LLVM flags and passes write files or load code for a denylist to be
// safe, so the kernel rejects every system call that is not on an allowlist.

#include "selectors/sandbox/Confinement.h"
#include "selectors/sandbox/Channel.h"
#include "selectors/sandbox/SystemCallFilter.h"
#include <csignal>

namespace mirls {

static CrashRecord *CurrentRecord;

static void onTrappedCall(int, siginfo_t *Info, void *Context) {
  // abort() signals its own process with tgkill. The current handler may be
  // that of a CrashRecoveryContext.
  if (struct sigaction Action = {}; Info->si_syscall == SCMP_SYS(tgkill) &&
                                    sigaction(SIGABRT, nullptr, &Action) == 0)
    Action.sa_handler(SIGABRT);

  CurrentRecord->WasFileAccessDenied = true;
  mcontext_t &State = static_cast<ucontext_t *>(Context)->uc_mcontext;
#if defined(__x86_64__)
  State.gregs[REG_RAX] = -EACCES;
#elif defined(__aarch64__)
  State.regs[0] = -EACCES;
#else
#error "workers can be confined only on x86-64 and AArch64 Linux"
#endif
}

static const SystemCallFilter &getWorkerFilter() {
  static const SystemCallFilter Filter({}, {{SCMP_ACT_TRAP, SCMP_SYS(openat)},
                                            {SCMP_ACT_TRAP, SCMP_SYS(tgkill)}});
  return Filter;
}

void prepareConfinement() { getWorkerFilter(); }

bool confineWorker(CrashRecord &Record) {
  CurrentRecord = &Record;
  struct sigaction Action = {};
  Action.sa_sigaction = onTrappedCall;
  Action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(SIGSYS, &Action, nullptr);
  return getWorkerFilter().apply();
}

} // namespace mirls
