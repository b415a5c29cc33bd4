#include "selectors/sandbox/Host.h"
#include "mirlib/support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include <fcntl.h>
#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace mirls {

/// Zero if \p Pid has no parent, or has exited.
static int64_t getParentProcess(int64_t Pid) {
  const auto Status =
      llvm::MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/status");
  StringRef Field =
      Status ? (*Status)->getBuffer().split("\nPPid:\t").second : "";
  int64_t ParentPid;
  return Field.consumeInteger(10, ParentPid) ? 0 : ParentPid;
}

int watchAncestorProcess(int64_t Pid) {
  for (int64_t Ancestor = getppid(); Ancestor;
       Ancestor = getParentProcess(Ancestor))
    if (Ancestor == Pid)
      return static_cast<int>(syscall(SYS_pidfd_open, Pid, 0));
  return -1;
}

void enlargePipeBuffer(int FD) { fcntl(FD, F_SETPIPE_SZ, 1 << 20); }

void releaseFreeMemory() { malloc_trim(0); }

} // namespace mirls
