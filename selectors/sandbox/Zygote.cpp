#include "selectors/sandbox/Zygote.h"
#include "selectors/sandbox/Confinement.h"
#include "selectors/sandbox/DescriptorMessage.h"
#include "selectors/sandbox/HugePages.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirls {

using std::chrono::steady_clock;

constexpr const char *ZygoteArgument = "--internal-zygote";
constexpr int ZygoteSocketFD = 3;

/// Moves \p Socket to ZygoteSocketFD and closes every other descriptor. An
/// inherited stdout would keep an editor or a pipeline waiting for EOF.
static void closeInheritedDescriptors(int Socket) {
  const int SocketCopy = fcntl(Socket, F_DUPFD, ZygoteSocketFD + 1);
  const int NullFD = open("/dev/null", O_RDWR);
  for (int FD : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(NullFD, FD);
  dup2(SocketCopy, ZygoteSocketFD);
  close_range(ZygoteSocketFD + 1, ~0U, 0);
  llvm::outs().flush();
}

/// Also reaps the workers: a container may have no init process that would.
[[noreturn]] static void terminateWorkersAndExit() {
  signal(SIGTERM, SIG_IGN);
  kill(-getpid(), SIGTERM);
  kill(-getpid(), SIGCONT);
  llvm::sys::RetryAfterSignal(-1, wait, nullptr);
  _exit(0);
}

static void configureAllocator() {
  // A shared worker frees all that a job allocated. Returning it to the kernel
  // would cost the next job more in page faults than LLVM's own work.
  constexpr int RetainedBytes = 16 << 20;
  mallopt(M_TRIM_THRESHOLD, RetainedBytes);
  mallopt(M_MMAP_THRESHOLD, RetainedBytes);
  // Consolidating the fast bins costs more than reusing them saves.
  mallopt(M_MXFAST, 0);
}

/// Allocates the free chunks that are scattered over the heap. A worker that
/// reused them would have to copy a page for almost each one.
static void fillHeapGaps() {
  // The sizes of glibc's chunks, and the limits of its per-thread cache, whose
  // chunks mallinfo2() does not count as free.
  constexpr size_t MinRequest = 24, MinChunk = 32, SizeStep = 16,
                   MaxCachedRequest = 1032, MaxCachedCount = 7;
  [[maybe_unused]] static void *volatile Filler;
  auto GetGapBytes = [] {
    const struct mallinfo2 Heap = mallinfo2();
    return Heap.fordblks - Heap.keepcost;
  };
  if (GetGapBytes() == 0)
    return;
  for (size_t Size = MinRequest; Size <= MaxCachedRequest; Size += SizeStep)
    for (size_t Count = 0; Count < MaxCachedCount; ++Count)
      Filler = malloc(Size);
  for (size_t Count = GetGapBytes() / MinChunk; Count > 0; --Count)
    Filler = malloc(MinRequest);
}

[[noreturn]] static void runZygote(int Socket, ZygoteHooks Hooks) {
  closeInheritedDescriptors(Socket);
  prctl(PR_SET_NAME, "mirls-worker");
  setpgid(0, 0);
  signal(SIGCHLD, SIG_IGN);
  signal(SIGTERM, SIG_DFL);
  configureAllocator();
  prepareConfinement();
  Hooks.Initialize();

  const pid_t ZygotePid = getpid();
  for (;;) {
    DescriptorMessage<WorkerDescriptors> Request;
    if (llvm::sys::RetryAfterSignal(-1, recvmsg, ZygoteSocketFD,
                                    &Request.Header, 0) <= 0 ||
        !Request.getDescriptors())
      terminateWorkersAndExit();
    const WorkerDescriptors Descriptors = *Request.getDescriptors();

    Hooks.BeforeFork();
    fillHeapGaps();
    prepareHugePagesForFork();
    const pid_t ChildPid = fork();
    if (ChildPid <= 0) {
      const pid_t Reply = ChildPid == 0 ? getpid() : -errno;
      send(Descriptors.Socket, &Reply, sizeof(Reply), MSG_NOSIGNAL);
    }
    if (ChildPid == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != ZygotePid)
        _exit(0);
      serveJobs(Descriptors);
    }
    close_range(ZygoteSocketFD + 1, ~0U, 0);
  }
}

void Zygote::runIfRequested(int Argc, char **Argv, ZygoteHooks Hooks) {
  if (Argc == 2 && StringRef(Argv[1]) == ZygoteArgument)
    runZygote(ZygoteSocketFD, Hooks);
}

/// /proc/self/exe is this program even after its file has been replaced.
static pid_t spawnZygote(int Socket) {
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Socket, ZygoteSocketFD);
  const char *Arguments[] = {"mirls", ZygoteArgument, nullptr};
  pid_t ChildPid = -1;
  if (posix_spawn(&ChildPid, "/proc/self/exe", &Actions, nullptr,
                  const_cast<char **>(Arguments), environ) != 0)
    ChildPid = -1;
  posix_spawn_file_actions_destroy(&Actions);
  return ChildPid;
}

Zygote::Zygote(ZygoteHooks Hooks) : Hooks(Hooks) { start(); }
Zygote::~Zygote() { shutDown(); }

void Zygote::shutDown() {
  std::lock_guard Lock(Mutex);
  IsShutDown = true;
  stop();
}

void Zygote::start() {
  int Ends[2];
  if (KernelError ||
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Ends) != 0)
    return;
  Socket = FileDescriptor(Ends[0]);
  const FileDescriptor ChildEnd(Ends[1]);
  // A fork of a multithreaded process inherits the locks of its other threads.
  Pid = __libc_single_threaded ? fork() : spawnZygote(ChildEnd.get());
  if (Pid == 0)
    runZygote(ChildEnd.get(), Hooks);
}

void Zygote::stop() {
  if (Pid <= 0)
    return;
  shutdown(Socket.get(), SHUT_WR);
  waitForPollEvents(Socket.get(), POLLRDHUP,
                    steady_clock::now() + std::chrono::seconds(1));
  kill(Pid, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(Pid, -1), nullptr, 0);
}

void Zygote::restart(unsigned FailedGeneration) {
  std::lock_guard Lock(Mutex);
  if (IsShutDown || FailedGeneration != Generation)
    return;
  ++Generation;
  stop();
  start();
}

unsigned Zygote::requestWorker(const WorkerDescriptors &Descriptors) {
  DescriptorMessage<WorkerDescriptors> Request;
  Request.setDescriptors(Descriptors);

  // If this fails, the requester sees EOF instead of a process ID.
  std::lock_guard Lock(Mutex);
  if (Pid > 0 &&
      waitForPollEvents(Socket.get(), POLLOUT,
                        steady_clock::now() + std::chrono::seconds(5)))
    sendmsg(Socket.get(), &Request.Header, MSG_NOSIGNAL | MSG_DONTWAIT);
  return Generation;
}

} // namespace mirls
