#include "selectors/sandbox/ConfinedProgram.h"
#include "mirlib/support/TimeoutScale.h"
#include "selectors/sandbox/CallTracer.h"
#include "selectors/sandbox/FileAccessMonitor.h"
#include "selectors/sandbox/JobClock.h"
#include "selectors/sandbox/KernelSupport.h"
#include "selectors/sandbox/ProgramFilter.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <fcntl.h>
#include <linux/landlock.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirls {

static long getLandlockVersion() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0,
                 LANDLOCK_CREATE_RULESET_VERSION);
}

/// Whether Landlock can restrict signals to the sandbox's own processes.
static bool hasLandlockSignalScope() { return getLandlockVersion() >= 6; }

static bool hasLandlock() {
  // Landlock ABI 3 is the first that restricts truncation, with the 15th access
  // right.
  constexpr long MinABIVersion = 3;
  return getLandlockVersion() >= MinABIVersion;
}

bool canWriteSideFiles() { return hasLandlock(); }

/// Creates a Landlock ruleset that allows only read access, to \p ReadablePaths
/// and the system directories. Returns an invalid descriptor if the kernel has
/// no Landlock.
static FileDescriptor
createLandlockRuleset(ArrayRef<std::string> ReadablePaths,
                      const std::string &WritableDirectory) {
  if (!hasLandlock())
    return FileDescriptor();
  // A landlock_ruleset_attr; older kernel headers lack its `scoped` member.
  constexpr uint64_t SignalScope = 2;
  const uint64_t RulesetAttr[] = {(uint64_t(1) << 15) - 1, 0,
                                  hasLandlockSignalScope() ? SignalScope : 0};
  FileDescriptor Ruleset(syscall(SYS_landlock_create_ruleset, &RulesetAttr,
                                 sizeof(RulesetAttr), 0));

  auto AllowPath = [&](const std::string &Path, uint64_t ExtraAccess = 0) {
    const FileDescriptor PathFD(open(Path.c_str(), O_PATH | O_CLOEXEC));
    if (llvm::sys::fs::is_directory(Path))
      ExtraAccess |= LANDLOCK_ACCESS_FS_READ_DIR;
    const landlock_path_beneath_attr Rule = {
        LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE | ExtraAccess,
        PathFD.get()};
    syscall(SYS_landlock_add_rule, Ruleset.get(), LANDLOCK_RULE_PATH_BENEATH,
            &Rule, 0);
  };
  for (const char *Path :
       {"/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64",
        "/etc/ld.so.cache", "/nix/store", "/gnu/store"})
    AllowPath(Path);
  for (const std::string &Path : ReadablePaths)
    AllowPath(Path);
  AllowPath("/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
  // Older kernel headers do not define LANDLOCK_ACCESS_FS_TRUNCATE.
  constexpr uint64_t TruncateAccess = uint64_t(1) << 14;
  if (!WritableDirectory.empty())
    AllowPath(WritableDirectory,
              LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
                  LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                  LANDLOCK_ACCESS_FS_REMOVE_DIR | TruncateAccess);
  return Ruleset;
}

static std::vector<const char *> getCStrings(ArrayRef<std::string> Strings) {
  std::vector<const char *> Pointers;
  for (const std::string &String : Strings)
    Pointers.push_back(String.c_str());
  return Pointers;
}

static std::vector<std::string>
getReadablePaths(const ProgramInvocation &Invocation) {
  std::vector<std::string> Paths = Invocation.ReadablePaths;
  if (Invocation.ReservesAddressSpace)
    Paths.emplace_back("/proc");
  return Paths;
}

constexpr size_t MaxPidDigits = 10;

namespace {

/// The state that the child process needs. It is built before the fork, because
/// the child must not allocate.
struct ProgramLauncher {
  explicit ProgramLauncher(const ProgramInvocation &Invocation);
  /// Returns only if the program could not be started.
  void execProgram();
  void qualifySideFilePaths();

  const ProgramInvocation &Invocation;
  const pid_t ParentPid = getpid();
  FileDescriptor Input = createMemoryFile(), Stdout = createMemoryFile(),
                 Stderr = createMemoryFile(), SideFile = createMemoryFile(),
                 OutputFile = createMemoryFile();
  FileDescriptor Ruleset;
  SystemCallFilter Filter;
  FileAccessMonitor Monitor;
  std::vector<std::string> Arguments;
  /// Each has the capacity that qualifySideFilePaths() needs.
  std::vector<std::string *> SideFileArguments;
  std::vector<const char *> Argv, Environment;
};

} // namespace

ProgramLauncher::ProgramLauncher(const ProgramInvocation &Invocation)
    : Invocation(Invocation),
      Ruleset(createLandlockRuleset(getReadablePaths(Invocation),
                                    Invocation.WritableDirectory)),
      Filter(createProgramFilter(bool(Ruleset), hasLandlockSignalScope())),
      Monitor(Invocation.OnFileAccess), Arguments(Invocation.Arguments),
      Environment(getCStrings(Invocation.Environment)) {
  for (std::string &Argument : Arguments)
    if (Invocation.IsWrapper && (Argument.ends_with(SideFilePath) ||
                                 Argument.ends_with(OutputFilePath))) {
      Argument.reserve(Argument.size() + MaxPidDigits + strlen("/proc"));
      SideFileArguments.push_back(&Argument);
    }
  Argv = getCStrings(Arguments);
  Argv.insert(Argv.begin(),
              (Invocation.ProgramName.empty() ? Invocation.Program
                                              : Invocation.ProgramName)
                  .c_str());
  Argv.push_back(nullptr);
  for (char **EnvEntry = environ; *EnvEntry; ++EnvEntry)
    Environment.push_back(*EnvEntry);
  Environment.push_back(nullptr);
}

/// Replaces `/dev/fd/N` by `/proc/PID/fd/N`, which the wrapper's children can
/// open too.
void ProgramLauncher::qualifySideFilePaths() {
  char Prefix[sizeof("/proc/") + MaxPidDigits] = "/proc/";
  if (readlink("/proc/self", Prefix + strlen(Prefix), MaxPidDigits) > 0)
    for (std::string *Argument : SideFileArguments)
      Argument->replace(Argument->size() - SideFilePath.size(), strlen("/dev"),
                        Prefix);
}

void ProgramLauncher::execProgram() {
  // Create a process group, so that a timeout also kills the children of a
  // wrapper script.
  setpgid(0, 0);
  signal(SIGPIPE, SIG_DFL);
  const rlim_t CPULimitSeconds =
      scaleTimeout(Invocation.Timeout).count() / 1000 + 2;
  const rlimit CPULimit = {CPULimitSeconds, CPULimitSeconds};
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != ParentPid ||
      setrlimit(RLIMIT_CPU, &CPULimit) != 0 ||
      (Invocation.Tracer && !CallTracer::requestTracing()) ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      (Ruleset && syscall(SYS_landlock_restrict_self, Ruleset.get(), 0) != 0))
    return;
  if (!Invocation.WorkingDirectory.empty() &&
      chdir(Invocation.WorkingDirectory.c_str()) != 0)
    return;
  qualifySideFilePaths();
  Monitor.attachToChild();
  int StreamFDs[] = {Input.get(), Stdout.get(),
                     (Invocation.MergeStderr ? Stdout : Stderr).get(),
                     SideFile.get(), OutputFile.get()};
  // A source descriptor may equal a destination descriptor, so first duplicate
  // each one above the destination range.
  for (int &SourceFD : StreamFDs)
    SourceFD = fcntl(SourceFD, F_DUPFD_CLOEXEC, int(std::size(StreamFDs)));
  for (int FD = 0; FD < int(std::size(StreamFDs)); ++FD)
    if (dup2(StreamFDs[FD], FD) < 0)
      return;
  if (Filter.apply(/*LimitsDataSize=*/!Invocation.ReservesAddressSpace))
    execve(Invocation.Program.c_str(), const_cast<char **>(Argv.data()),
           const_cast<char **>(Environment.data()));
}

/// The kernel discards the exit status of a child while SIGCHLD is ignored, and
/// mirls inherits that disposition from its parent.
static void stopIgnoringChildSignal() {
  struct sigaction Action = {};
  if (sigaction(SIGCHLD, nullptr, &Action) == 0 && Action.sa_handler == SIG_IGN)
    signal(SIGCHLD, SIG_DFL);
}

/// RLIMIT_FSIZE applies to the memory files of the input and the outputs too.
static rlim_t getFileSizeLimit() {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &Limit);
  return Limit.rlim_cur;
}

static llvm::Error createFileSizeError() {
  return llvm::createStringError(formatv("its input or output exceeds the file "
                                         "size limit of {0} bytes (ulimit -f)",
                                         getFileSizeLimit()));
}

/// Returns false if \p Clock ends the wait before \p PidFD's process exits.
static bool waitForProgramExit(int PidFD, JobClock &Clock,
                               FileAccessMonitor &Monitor) {
  for (;;) {
    pollfd PollFDs[] = {{PidFD, POLLIN, 0}, {Monitor.getPollFD(), POLLIN, 0}};
    if (!Clock.waitForEvents(PollFDs))
      return false;
    if (PollFDs[0].revents)
      return true;
    Monitor.handleEvent(PollFDs[1].revents);
  }
}

static std::chrono::nanoseconds getTotalCpuTime(const rusage &Usage) {
  return std::chrono::seconds(Usage.ru_utime.tv_sec + Usage.ru_stime.tv_sec) +
         std::chrono::microseconds(Usage.ru_utime.tv_usec +
                                   Usage.ru_stime.tv_usec);
}

llvm::Expected<ProgramResult>
runConfinedProgram(const ProgramInvocation &Invocation) {
  static const std::optional<std::string> KernelError = checkProgramSupport();
  if (KernelError)
    return llvm::createStringError(*KernelError);
  if (Invocation.Input.size() > getFileSizeLimit())
    return createFileSizeError();
  stopIgnoringChildSignal();
  ProgramLauncher Launcher(Invocation);
  int PipeFDs[2];
  if (pwrite(Launcher.Input.get(), Invocation.Input.data(),
             Invocation.Input.size(), 0) != ssize_t(Invocation.Input.size()) ||
      pipe2(PipeFDs, O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  const FileDescriptor ErrorPipe(PipeFDs[0]);
  const pid_t ChildPid = fork();
  if (ChildPid == 0) {
    Launcher.execProgram();
    const int ErrorNumber = errno;
    _exit(write(PipeFDs[1], &ErrorNumber, sizeof(ErrorNumber)) < 0);
  }
  int ErrorNumber = ChildPid < 0 ? errno : 0;
  close(PipeFDs[1]);
  if (ChildPid < 0)
    return llvm::errorCodeToError({ErrorNumber, std::generic_category()});

  ProgramResult Result;
  const FileDescriptor PidFD(syscall(SYS_pidfd_open, ChildPid, 0));
  JobClock Clock(ChildPid, scaleTimeout(Invocation.Timeout),
                 Invocation.CancelFlag);
  Clock.trackProcessGroup();
  bool HasExited = false;
  auto Supervise = [&] {
    HasExited = waitForProgramExit(PidFD.get(), Clock, Launcher.Monitor);
    Result.RanOutOfMemory = Clock.getState() == JobClock::OutOfMemory;
    Result.TimedOut = !HasExited && !Result.RanOutOfMemory;
    kill(-ChildPid, SIGKILL);
    kill(ChildPid, SIGKILL);
  };
  if (Invocation.Tracer)
    Invocation.Tracer->traceUntilExit(ChildPid, Launcher.Stderr.get(),
                                      Supervise);
  else
    Supervise();
  int Status = 0;
  rusage Usage = {};
  if (llvm::sys::RetryAfterSignal(-1, wait4, ChildPid, &Status, 0, &Usage) < 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  Result.CpuTime = getTotalCpuTime(Usage);
  if (waitForPollEvents(ErrorPipe.get(), POLLIN, {}) &&
      read(ErrorPipe.get(), &ErrorNumber, sizeof(ErrorNumber)) > 0)
    return llvm::errorCodeToError({ErrorNumber, std::generic_category()});
  if (Clock.wasInterrupted())
    return llvm::createStringError(Clock.getInterruptionFailure().Message);

  Result.ExitCode = WIFEXITED(Status) ? WEXITSTATUS(Status) : 1;
  Result.Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
  Result.Stdout = readAndTruncate(Launcher.Stdout);
  Result.Stderr = readAndTruncate(Launcher.Stderr);
  Result.SideFile = readAndTruncate(Launcher.SideFile);
  Result.OutputFile = readAndTruncate(Launcher.OutputFile);
  for (const std::string *Output :
       {&Result.Stdout, &Result.Stderr, &Result.SideFile, &Result.OutputFile})
    if (Output->size() >= getFileSizeLimit())
      return createFileSizeError();
  // These signals come from another process, so `not --crash` must not treat
  // them as a crash.
  if (HasExited &&
      llvm::is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP}, Result.Signal))
    return llvm::createStringError(
        formatv("it was killed by signal {0}", Result.Signal));
  return Result;
}

} // namespace mirls
