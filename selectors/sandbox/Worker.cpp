#include "selectors/sandbox/Worker.h"
#include "selectors/sandbox/Confinement.h"
#include "selectors/sandbox/HugePages.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"
#include <bit>
#include <csignal>
#include <malloc.h>
#include <unistd.h>

namespace mirls {

namespace {

/// Writes into a fixed array, and so is safe in a signal handler.
class ArrayStream : public llvm::raw_ostream {
public:
  explicit ArrayStream(llvm::MutableArrayRef<char> Array)
      : raw_ostream(/*unbuffered=*/true), Array(Array) {}

private:
  void write_impl(const char *Data, size_t Size) override {
    Size = std::min(Size, Array.size() - 1 - Length);
    memcpy(&Array[Length], Data, Size);
    Array[Length += Size] = '\0';
  }
  uint64_t current_pos() const override { return Length; }

  llvm::MutableArrayRef<char> Array;
  size_t Length = 0;
};

/// Global, because signal handlers access it. A worker runs one job at a time.
struct WorkerState {
  CrashRecord Record = {};
  bool IsTerminating = false;
  llvm::raw_ostream *Log = nullptr;
  /// Set while the job imitates llc.
  std::optional<std::string> LlcCommandLine;
};

} // namespace

constexpr int SocketFD = 3;
constexpr int CrashPipeFD = 4;
constexpr int SavedStderrFD = 5;

static WorkerState State;

static const llvm::PrettyStackTraceEntry *getInnermostStackEntry() {
  return static_cast<const llvm::PrettyStackTraceEntry *>(
      llvm::SavePrettyStackState());
}

/// Prints the outermost entry first, and returns the number of \p Entry.
static unsigned printStackEntries(const llvm::PrettyStackTraceEntry *Entry) {
  if (!Entry) {
    llvm::errs() << llvm::getBugReportMsg()
                 << "Stack dump:\n0.\tProgram arguments: "
                 << *State.LlcCommandLine << '\n';
    return 0;
  }
  const unsigned EntryNumber = printStackEntries(Entry->getNextEntry()) + 1;
  Entry->print(llvm::errs() << EntryNumber << ".\t");
  return EntryNumber;
}

[[noreturn]] static void terminateWorker(JobFailure::FailureKind Kind,
                                         StringRef Message = "") {
  CrashRecord &Record = State.Record;
  // A second signal during this block only truncates the record.
  if (!std::exchange(State.IsTerminating, true)) {
    Record.Kind = Kind;
    ArrayStream(Record.Message) << Message;
    State.Log->flush();
    // Like llc, discards the buffered output on a signal but flushes it on
    // exit().
    if (Kind == JobFailure::Exit)
      llvm::outs().flush();
    if (const auto *InnermostEntry = getInnermostStackEntry()) {
      ArrayStream EntryStream(Record.PassContext);
      InnermostEntry->print(EntryStream);
    }
    if (State.LlcCommandLine &&
        (Kind == JobFailure::Crash || Kind == JobFailure::Abort))
      printStackEntries(getInnermostStackEntry());
  }
  _exit(write(CrashPipeFD, &Record, sizeof(Record)) < 0 ? 2 : 1);
}

static void handleSignal(int Signal) {
  if (!State.IsTerminating)
    State.Record.Signal = Signal;
  terminateWorker(Signal == SIGALRM ? JobFailure::Timeout : JobFailure::Crash);
}

static void handleFatalError(void *, const char *Reason, bool WouldAbort) {
  if (State.LlcCommandLine)
    llvm::errs() << "LLVM ERROR: " << Reason << '\n';
  State.Record.ExitCode = 1;
  terminateWorker(WouldAbort ? JobFailure::Abort : JobFailure::Exit, Reason);
}

static void handleExit(int Code, void *) {
  State.Record.ExitCode = Code;
  terminateWorker(JobFailure::Exit);
}

static void installTerminationHandlers() {
  // The handler needs an alternate stack when the crash is a stack overflow.
  static char HandlerStack[1 << 16];
  stack_t Stack = {HandlerStack, 0, sizeof(HandlerStack)};
  sigaltstack(&Stack, nullptr);
  struct sigaction Action = {};
  Action.sa_handler = handleSignal;
  Action.sa_flags = SA_ONSTACK | SA_NODEFER;
  for (int Signal :
       {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGALRM})
    sigaction(Signal, &Action, nullptr);

  llvm::install_fatal_error_handler(handleFatalError);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    terminateWorker(JobFailure::OutOfMemory);
  });
  std::set_new_handler([] { terminateWorker(JobFailure::OutOfMemory); });
  on_exit(handleExit, nullptr);
}

static void sendReport(bool IsLast, Json Data, StringRef Text) {
  const Json Report =
      Json::array({IsLast, State.Record.WasFileAccessDenied, std::move(Data)});
  if (!sendFrame(SocketFD, encodeMessagePack(Report), Text))
    _exit(0);
}

void JobContext::sendPartialResult(const Json &Data, StringRef Text) {
  sendReport(false, Data, Text);
}

llvm::raw_ostream &JobContext::getLog() { return *State.Log; }

void JobContext::imitateLlcOnFatalError(std::string CommandLine) {
  State.LlcCommandLine = std::move(CommandLine);
}

intptr_t getHandlerOffset(JobHandler Handler) {
  return std::bit_cast<intptr_t>(Handler) - std::bit_cast<intptr_t>(&serveJobs);
}

static void runJob(Frame RequestFrame) {
  Json Envelope = decodeMessagePack(RequestFrame.PackedData).value();
  const auto Handler = std::bit_cast<JobHandler>(
      std::bit_cast<intptr_t>(&serveJobs) + Envelope[0].get<intptr_t>());
  const bool MergeStderr = Envelope[1];
  if (MergeStderr)
    dup3(STDOUT_FILENO, STDERR_FILENO, 0);

  State.LlcCommandLine.reset();
  State.Record.WasFileAccessDenied = false;
  JobContext Context;
  Message Result =
      Handler({std::move(Envelope[2]), std::move(RequestFrame.Text)}, Context);
  State.Log->flush();
  llvm::outs().flush();

  if (MergeStderr)
    dup3(SavedStderrFD, STDERR_FILENO, 0);
  sendReport(true, std::move(Result.Data), Result.Text);
}

void serveJobs(const WorkerDescriptors &Descriptors) {
  // The descriptors were received in this order, from number 4 on, so none is
  // overwritten before it is copied.
  dup2(Descriptors.Socket, SocketFD);
  dup2(Descriptors.Stdout, STDOUT_FILENO);
  dup2(Descriptors.Stderr, STDERR_FILENO);
  dup2(Descriptors.CrashPipe, CrashPipeFD);
  dup2(STDERR_FILENO, SavedStderrFD);
  close_range(SavedStderrFD + 1, ~0U, 0);

  // llc's buffer size on a pipe, so that `2>&1` interleaves the same way.
  constexpr size_t PipeBufferSize = 4096;
  llvm::outs().SetBufferSize(PipeBufferSize);
  llvm::raw_fd_ostream Log(STDERR_FILENO, /*shouldClose=*/false);
  Log.SetBufferSize(16 * PipeBufferSize);
  State.Log = &Log;

  reserveHugePageHeap(12 << 20);
  installTerminationHandlers();
  if (!confineWorker(State.Record))
    terminateWorker(
        JobFailure::Unavailable,
        "cannot confine a worker: the kernel has no seccomp filters");

  while (std::optional<Frame> RequestFrame = receiveFrame(SocketFD)) {
    const auto StartTime = std::chrono::steady_clock::now();
    runJob(std::move(*RequestFrame));
    // Only a long job can have freed much memory below the top of the heap.
    if (std::chrono::steady_clock::now() - StartTime >
        std::chrono::milliseconds(100))
      malloc_trim(0);
  }
  _exit(0);
}

} // namespace mirls
