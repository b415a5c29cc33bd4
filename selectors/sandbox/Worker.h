// The code that runs in a worker process.
#pragma once

#include "selectors/sandbox/Channel.h"
#include "selectors/sandbox/Message.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace mirls {

/// The worker's services for a job handler.
class JobContext {
public:
  /// Sends a part of the result now, so that a later crash does not lose it.
  void sendPartialResult(const Json &Data, StringRef Text = "");

  /// Becomes WorkerOutcome::Stderr. Unlike llvm::errs() it is buffered, and it
  /// is flushed even if LLVM crashes.
  llvm::raw_ostream &getLog();

  /// Makes a fatal error or a crash print the same output as an llc that was
  /// run with \p CommandLine.
  void imitateLlcOnFatalError(std::string CommandLine);
};

/// Runs in a worker. Its result becomes the last of WorkerOutcome::Reports.
using JobHandler = Message (*)(const Message &Request, JobContext &Context);

/// Identifies \p Handler in any process of this program, wherever it is loaded.
intptr_t getHandlerOffset(JobHandler Handler);

/// The descriptors that a worker starts with.
struct WorkerDescriptors {
  int Socket, Stdout, Stderr, CrashPipe;
};

/// Confines this process, then runs jobs until the socket closes.
[[noreturn]] void serveJobs(const WorkerDescriptors &Descriptors);

} // namespace mirls
