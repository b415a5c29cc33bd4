#include "selectors/sandbox/ProcessGroupUsage.h"
#include "mirlib/support/LLVM.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

namespace mirls {

/// Returns the fields of the file \p Path that follow its parenthesized command
/// name, if it has one. Returns no fields if the process has exited.
static std::vector<std::string> readProcessFields(const Twine &Path) {
  const auto File = llvm::MemoryBuffer::getFileAsStream(Path);
  if (!File)
    return {};
  const StringRef Text = (*File)->getBuffer();
  std::vector<std::string> Fields;
  for (StringRef Field :
       llvm::split(Text.contains(')') ? Text.rsplit(") ").second : Text, ' '))
    Fields.push_back(Field.str());
  return Fields;
}

static int64_t getNumericField(ArrayRef<std::string> Fields, size_t Index) {
  int64_t Number = 0;
  return Index < Fields.size() && llvm::to_integer(Fields[Index], Number, 10)
             ? Number
             : 0;
}

ProcessGroupUsage measureProcessGroup(pid_t GroupId) {
  // See proc_pid_stat(5) and proc_pid_statm(5).
  constexpr size_t FirstTimeIndex = 11, LastTimeIndex = 14;
  constexpr size_t ResidentPagesIndex = 1, FilePagesIndex = 2;
  const auto ClockTick =
      std::chrono::nanoseconds(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  ProcessGroupUsage Usage;
  std::error_code EC;
  for (llvm::sys::fs::directory_iterator Entry("/proc", EC), End;
       !EC && Entry != End; Entry.increment(EC)) {
    pid_t Pid = 0;
    if (llvm::sys::path::filename(Entry->path()).getAsInteger(10, Pid) ||
        getpgid(Pid) != GroupId)
      continue;
    const auto Status = readProcessFields(Entry->path() + "/stat");
    Usage.HasRunnableProcess |=
        !Status.empty() && (Status[0] == "R" || Status[0] == "D");
    for (size_t Index = FirstTimeIndex; Index <= LastTimeIndex; ++Index)
      Usage.CpuTime += getNumericField(Status, Index) * ClockTick;
    const auto Pages = readProcessFields(Entry->path() + "/statm");
    Usage.AnonymousBytes += (getNumericField(Pages, ResidentPagesIndex) -
                             getNumericField(Pages, FilePagesIndex)) *
                            getpagesize();
  }
  return Usage;
}

} // namespace mirls
