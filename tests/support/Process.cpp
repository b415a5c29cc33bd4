#include "tests/support/Process.h"
#include "mirlib/support/Files.h"
#include "tests/support/Fixture.h"
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace mirls::test {

TempDirectory::TempDirectory()
    : RootPath(fs::temp_directory_path() / "mirls-test-XXXXXX") {
  if (!mkdtemp(RootPath.data()))
    throw std::runtime_error("cannot create the temporary directory " +
                             RootPath);
}

TempDirectory::~TempDirectory() {
  std::error_code EC;
  fs::remove_all(RootPath, EC);
}

std::string TempDirectory::writeText(StringRef Name, StringRef Text) const {
  fs::create_directories(fs::path(getPath(Name)).parent_path());
  std::ofstream(getPath(Name), std::ios::binary) << std::string_view(Text);
  return getPath(Name);
}

std::string TempDirectory::readText(StringRef Name) const {
  return getValueOrThrow(readFile(getPath(Name)))->getBuffer().str();
}

// llvm::sys::ExecuteAndWait implements its timeout with SIGALRM, which is not
// thread-safe.
ProcessResult runProcess(const std::vector<std::string> &Command,
                         StringRef Input, unsigned TimeoutSeconds) {
  const TempDirectory StreamDirectory;
  const std::string Paths[] = {StreamDirectory.writeText("in", Input),
                               StreamDirectory.writeText("out", ""),
                               StreamDirectory.writeText("err", "")};
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  for (int FD : {0, 1, 2})
    posix_spawn_file_actions_addopen(&Actions, FD, Paths[FD].c_str(),
                                     FD ? O_WRONLY : O_RDONLY, 0);
  std::vector<char *> Argv;
  Argv.reserve(Command.size() + 1);
  for (const std::string &Argument : Command)
    Argv.push_back(const_cast<char *>(Argument.c_str()));
  Argv.push_back(nullptr);
  pid_t ChildPid;
  int SpawnError =
      posix_spawnp(&ChildPid, Argv[0], &Actions, nullptr, Argv.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (SpawnError)
    throw std::runtime_error("cannot run " + Command.front());

  pollfd PollFD = {static_cast<int>(syscall(SYS_pidfd_open, ChildPid, 0)),
                   POLLIN, 0};
  if (poll(&PollFD, 1, static_cast<int>(TimeoutSeconds * 1000)) == 0)
    kill(ChildPid, SIGKILL);
  close(PollFD.fd);
  int Status = 0;
  waitpid(ChildPid, &Status, 0);
  return {WIFEXITED(Status) ? WEXITSTATUS(Status) : -WTERMSIG(Status),
          StreamDirectory.readText("out"), StreamDirectory.readText("err")};
}

ProcessResult runMirls(std::vector<std::string> Arguments, StringRef Input) {
  Arguments.insert(Arguments.begin(), MIRLS_PROGRAM);
  return runProcess(Arguments, Input, 600);
}

ProcessResult runLlc(std::vector<std::string> Arguments, StringRef Input) {
  // Symbolizing a stack trace takes about 100 times as long as the llc run
  // itself.
  static const int SetenvResult =
      setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
  std::ignore = SetenvResult;
  Arguments.insert(Arguments.begin(), MIRLS_LLC);
  return runProcess(Arguments, Input);
}

std::vector<int> getDescendantPids(int RootPid) {
  std::vector<int> Descendants;
  std::error_code EC;
  for (fs::directory_iterator
           Task("/proc/" + std::to_string(RootPid) + "/task", EC),
       End;
       Task != End; Task.increment(EC)) {
    std::ifstream Children(Task->path() / "children");
    for (int ChildPid; Children >> ChildPid;) {
      Descendants.push_back(ChildPid);
      llvm::append_range(Descendants, getDescendantPids(ChildPid));
    }
  }
  return Descendants;
}

double getProcessTreeMemoryMiB(int RootPid) {
  std::vector<int> Pids = getDescendantPids(RootPid);
  Pids.push_back(RootPid);
  double TotalMiB = 0;
  for (int Pid : Pids) {
    std::ifstream Rollup("/proc/" + std::to_string(Pid) + "/smaps_rollup");
    double PssKiB = 0;
    for (std::string Field; Rollup >> Field;)
      if (Field == "Pss:" && Rollup >> PssKiB)
        TotalMiB += PssKiB / 1024;
  }
  return TotalMiB;
}

std::vector<std::string> findCorpusFiles(StringRef Subdirectory,
                                         StringRef Extension) {
  std::vector<std::string> Files;
  for (const fs::directory_entry &Entry : fs::recursive_directory_iterator(
           (fs::path(MIRLS_CORPUS) / Subdirectory.str()).lexically_normal()))
    if (Entry.path().extension() == Extension.str())
      Files.push_back(Entry.path());
  llvm::sort(Files);
  return Files;
}

} // namespace mirls::test
