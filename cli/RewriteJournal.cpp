#include "cli/RewriteJournal.h"
#include "cli/Command.h"
#include "selectors/sandbox/AtomicFile.h"
#include <csignal>
#include <mutex>
#include <unistd.h>

namespace mirls {

static std::atomic<int> PendingSignal = 0, ActiveWriteCount = 0;
/// Modified only while ActiveWriteCount is positive, so that a signal handler
/// can read it otherwise.
static std::string ChangedFileList;

/// The last of the handler and the writers to get here terminates mirls.
static void terminateIfInterrupted() {
  static std::atomic_flag IsTerminating;
  if (!PendingSignal || ActiveWriteCount || IsTerminating.test_and_set())
    return;
  std::ignore =
      write(STDERR_FILENO, ChangedFileList.data(), ChangedFileList.size());
  signal(PendingSignal, SIG_DFL);
  raise(PendingSignal);
}

static void installTerminationHandler() {
  auto Handler = +[](int Signal) {
    PendingSignal = Signal;
    terminateIfInterrupted();
  };
  for (int Signal : {SIGINT, SIGTERM, SIGHUP})
    if (signal(Signal, Handler) == SIG_IGN)
      signal(Signal, SIG_IGN);
}

llvm::Error rewriteAndRecordFile(StringRef Path, StringRef OldText,
                                 StringRef NewText) {
  static std::once_flag InstallFlag;
  std::call_once(InstallFlag, installTerminationHandler);
  ++ActiveWriteCount;
  llvm::Error Err = PendingSignal ? llvm::createStringError("interrupted")
                                  : rewriteFile(Path, OldText, NewText);
  if (!Err) {
    static std::mutex Mutex;
    const std::lock_guard Lock(Mutex);
    if (ChangedFileList.empty())
      ChangedFileList = "\nmirls: interrupted after changing these files:\n";
    ChangedFileList += escapeControlChars(Path) + "\n";
  }
  --ActiveWriteCount;
  terminateIfInterrupted();
  return Err;
}

} // namespace mirls
