#include "mirlib/backend/JobFailure.h"
#include "mirlib/support/LLVM.h"
#include "mirlib/support/Limits.h"

namespace mirls {

std::string JobFailure::formatMessage() const {
  switch (Kind) {
  case Crash:
    return "LLVM crashed (" + Message + ")";
  case Abort:
  case Exit:
    return Message.empty() ? "LLVM stopped with a fatal error"
                           : "LLVM stopped with a fatal error: " + Message;
  case Timeout:
    return Message.empty() ? "LLVM timed out"
                           : "LLVM timed out at its limit of " + Message;
  case OutOfMemory:
    return formatv("LLVM exceeded the memory limit of {0} MiB",
                   limits::MaxWorkerMemoryBytes / limits::MiB);
  case Unavailable:
    return Message;
  }
  llvm_unreachable("unknown FailureKind");
}

} // namespace mirls
