#pragma once

#include "selectors/sandbox/KernelSupport.h"
#include "selectors/sandbox/Worker.h"
#include <mutex>
#include <sys/types.h>

namespace mirls {

/// Both hooks run in the zygote.
struct ZygoteHooks {
  void (*Initialize)() = [] {};
  void (*BeforeFork)() = [] {};
};

/// A small, single-threaded process that initializes LLVM once and forks the
/// workers. It exits when mirls does, however that happens, and the workers
/// exit with it. Thread-safe.
class Zygote {
public:
  /// Starts the process. Construct it early: a program that has no threads yet
  /// forks, and any other executes itself again, which is slower.
  explicit Zygote(ZygoteHooks Hooks);
  ~Zygote();

  /// Never returns if this process was executed to be a zygote. Every program
  /// that constructs a Zygote calls this at the start of main.
  static void runIfRequested(int Argc, char **Argv, ZygoteHooks Hooks);

  /// Set if the kernel cannot confine a worker; the process is not started
  /// then.
  const std::optional<std::string> &getKernelError() const {
    return KernelError;
  }

  /// Requests a fork without waiting for it. The first message on
  /// WorkerDescriptors::Socket is the worker's process ID, or a negated errno.
  /// Returns the generation of the zygote that got the request.
  unsigned requestWorker(const WorkerDescriptors &Descriptors);
  /// Replaces the process, unless \p FailedGeneration is already replaced.
  void restart(unsigned FailedGeneration);
  /// Terminates and reaps the zygote and its workers, permanently.
  void shutDown();

private:
  void start();
  void stop();

  const ZygoteHooks Hooks;
  const std::optional<std::string> KernelError = checkWorkerSupport();
  std::mutex Mutex;
  FileDescriptor Socket;
  pid_t Pid = -1;
  unsigned Generation = 0;
  bool IsShutDown = false;
};

} // namespace mirls
