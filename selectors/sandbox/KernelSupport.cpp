// Each check passes invalid arguments, so that the system call has no effect,
// and expects the error that reports them.

#include "selectors/sandbox/KernelSupport.h"
#include "mirlib/support/LLVM.h"
#include "llvm/Support/Errno.h"
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace mirls {

/// Checks errno after the system call \p Name returned \p ReturnValue.
static std::optional<std::string>
checkSystemCall(const char *Name, long ReturnValue, int ExpectedError) {
  const int ErrorNumber = errno;
  if (ReturnValue >= 0 || ErrorNumber == ExpectedError)
    return std::nullopt;
  return formatv("the system call {0} is not available ({1}); mirls needs "
                 "Linux 5.9 or later, and a container must allow that call",
                 Name, llvm::sys::StrError(ErrorNumber))
      .str();
}

static std::optional<std::string> checkSeccompSupport() {
  // libseccomp queries the kernel's features with this call.
  if (auto Message = checkSystemCall(
          "seccomp", syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, nullptr),
          EFAULT))
    return Message;
  return checkSystemCall("prctl(PR_SET_SECCOMP)",
                         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr),
                         EFAULT);
}

std::optional<std::string> checkWorkerSupport() {
  return checkSystemCall("close_range", close_range(1, 0, 0), EINVAL)
      .or_else(checkSeccompSupport);
}

std::optional<std::string> checkProgramSupport() {
  if (auto Message =
          checkSystemCall("pidfd_open", syscall(SYS_pidfd_open, 0, 0), EINVAL))
    return Message;
  if (auto Message = checkSystemCall(
          "memfd_create", syscall(SYS_memfd_create, "", ~0U), EINVAL))
    return Message;
  if (access("/dev/fd/.", F_OK) != 0)
    return "/dev/fd does not exist; mirls needs a mounted /proc";
  return checkSeccompSupport();
}

} // namespace mirls
