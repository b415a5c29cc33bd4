#include "selectors/sandbox/WorkerProcess.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/support/Limits.h"
#include "mirlib/support/TimeoutScale.h"
#include "selectors/sandbox/JobClock.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace mirls {

using std::chrono::steady_clock;

/// Only \p ReadEnd is non-blocking.
static bool createPipe(FileDescriptor &ReadEnd, FileDescriptor &WriteEnd) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return false;
  ReadEnd = FileDescriptor(Ends[0]);
  WriteEnd = FileDescriptor(Ends[1]);
  return fcntl(ReadEnd.get(), F_SETFL, O_NONBLOCK) == 0;
}

std::expected<std::unique_ptr<WorkerProcess>, std::error_code>
WorkerProcess::requestFork(Zygote &Parent) {
  auto Worker = std::make_unique<WorkerProcess>();
  FileDescriptor ChildStdout, ChildStderr, ChildCrashPipe;
  int Ends[2];
  if (!createPipe(Worker->Stdout, ChildStdout) ||
      !createPipe(Worker->Stderr, ChildStderr) ||
      !createPipe(Worker->CrashPipe, ChildCrashPipe) ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return std::unexpected(llvm::errnoAsErrorCode());
  Worker->Socket = FileDescriptor(Ends[0]);
  const FileDescriptor ChildSocket(Ends[1]);
  Worker->ZygoteGeneration =
      Parent.requestWorker({ChildSocket.get(), ChildStdout.get(),
                            ChildStderr.get(), ChildCrashPipe.get()});
  return Worker;
}

WorkerProcess::~WorkerProcess() {
  // After the worker has exited, its ID may belong to another process.
  if (Pid > 0 && !waitForExit(steady_clock::now()))
    kill(Pid, SIGKILL);
}

bool WorkerProcess::waitForExit(Deadline EndTime) const {
  return waitForPollEvents(Socket.get(), POLLRDHUP, EndTime);
}

std::error_code WorkerProcess::waitUntilStarted(Zygote &Parent) {
  if (Pid > 0)
    return {};
  pid_t Reply = 0;
  if (!waitForPollEvents(Socket.get(), POLLIN,
                         steady_clock::now() + std::chrono::seconds(5)) ||
      recv(Socket.get(), &Reply, sizeof(Reply), 0) != sizeof(Reply)) {
    Parent.restart(ZygoteGeneration);
    return std::make_error_code(std::errc::no_such_process);
  }
  if (Reply < 0)
    return {-Reply, std::generic_category()};
  Pid = Reply;
  return {};
}

/// Appends what \p Pipe holds now, and closes it at EOF. Returns false if
/// \p Text exceeds the output limit.
static bool readAvailableBytes(FileDescriptor &Pipe, std::string &Text) {
  char Buffer[1 << 16];
  ssize_t Size = -1;
  while (Pipe && (Size = read(Pipe.get(), Buffer, sizeof(Buffer))) > 0)
    if (Text.append(Buffer, Size).size() > limits::MaxWorkerOutputBytes)
      return false;
  if (Size == 0)
    Pipe = FileDescriptor();
  return true;
}

bool WorkerProcess::readOutput(WorkerOutcome &Outcome) {
  if (readAvailableBytes(Stdout, Outcome.Stdout) &&
      readAvailableBytes(Stderr, Outcome.Stderr))
    return true;
  Outcome.Failure = {JobFailure::Unavailable,
                     formatv("LLVM's output exceeds the limit of {0} MiB",
                             limits::MaxWorkerOutputBytes / limits::MiB)};
  return false;
}

/// Returns whether the job ran to completion.
bool WorkerProcess::exchangeMessages(const WorkerJob &Job, JobClock &Clock,
                                     WorkerOutcome &Outcome) {
  auto GetFrameDeadline = [&] {
    return steady_clock::now() +
           std::max(scaleTimeout(Job.Timeout), limits::getLoadTimeout(0));
  };
  const Json Envelope =
      Json::array({getHandlerOffset(Job.Handler), Job.MergeStderr, Job.Data});
  if (!sendFrame(Socket.get(), encodeMessagePack(Envelope), Job.Text,
                 GetFrameDeadline()))
    return false;

  for (;;) {
    pollfd PollFDs[] = {{Socket.get(), POLLIN, 0},
                        {Stdout.get(), POLLIN, 0},
                        {Stderr.get(), POLLIN, 0}};
    if (!Clock.waitForEvents(PollFDs) ||
        ((PollFDs[1].revents || PollFDs[2].revents) && !readOutput(Outcome)))
      return false;
    if (!PollFDs[0].revents)
      continue;

    std::optional<Frame> ReplyFrame =
        receiveFrame(Socket.get(), GetFrameDeadline());
    std::optional<Json> Report =
        ReplyFrame ? decodeMessagePack(ReplyFrame->PackedData) : std::nullopt;
    if (!Report || !Report->is_array() || Report->size() != 3)
      return false;
    Outcome.WasFileAccessDenied = (*Report)[1] == true;
    Outcome.Reports.push_back(
        {std::move(Report->back()), std::move(ReplyFrame->Text)});
    if (Report->front() == true)
      return readOutput(Outcome);
  }
}

template <size_t Size> static std::string getString(const char (&Array)[Size]) {
  return StringRef(Array, strnlen(Array, Size)).trim().str();
}

/// Returns the failed assertion, or else the name of \p Signal.
static std::string formatCrash(int Signal, const WorkerOutcome &Outcome) {
  // With MergeStderr, the assertion is in Stdout.
  const std::string Assertion =
      Signal == SIGABRT
          ? findCrashMessage(Outcome.Stderr.empty() ? Outcome.Stdout
                                                    : Outcome.Stderr)
          : "";
  return Assertion.empty() ? StringRef(strsignal(Signal)).lower() : Assertion;
}

JobFailure WorkerProcess::getFailure(const JobClock &Clock,
                                     WorkerOutcome &Outcome) {
  if (Clock.wasInterrupted())
    return Clock.getInterruptionFailure();
  const JobClock::JobState State = Clock.getState();
  if (State != JobClock::Running && !waitForExit(steady_clock::now())) {
    // The worker's SIGALRM handler records the pass that hangs.
    readOutput(Outcome);
    kill(Pid, SIGALRM);
    waitForExit(steady_clock::now() + std::chrono::milliseconds(200));
  }
  readOutput(Outcome);

  CrashRecord Record;
  WasLost = read(CrashPipe.get(), &Record, sizeof(Record)) != sizeof(Record);
  if (WasLost && State == JobClock::TimedOut) {
    WasLost = false;
    return {JobFailure::Timeout};
  }
  if (WasLost)
    return {JobFailure::Unavailable, waitForExit(steady_clock::now())
                                         ? "the worker process was killed"
                                         : "the worker process was stopped"};

  Outcome.WasFileAccessDenied = Record.WasFileAccessDenied;
  JobFailure Cause{Record.Kind, getString(Record.Message),
                   getString(Record.PassContext), Record.ExitCode};
  if (Cause.Kind == JobFailure::Crash)
    Cause.Message = formatCrash(Record.Signal, Outcome);
  return Cause;
}

WorkerOutcome WorkerProcess::run(const WorkerJob &Job) {
  JobClock Clock(Pid, scaleTimeout(Job.Timeout), Job.CancelFlag);
  WorkerOutcome Outcome;
  if (!exchangeMessages(Job, Clock, Outcome) && !Outcome.Failure)
    Outcome.Failure = getFailure(Clock, Outcome);
  if (!Outcome.Failure)
    Outcome.CpuTime = Clock.getElapsedCpuTime();
  return Outcome;
}

} // namespace mirls
