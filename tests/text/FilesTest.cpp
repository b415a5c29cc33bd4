#include "mirlib/support/Files.h"
#include "mirlib/support/DirectoryWalk.h"
#include "mirlib/support/Limits.h"
#include "selectors/sandbox/AtomicFile.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include <csignal>
#include <filesystem>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mirls;
using namespace mirls::test;
namespace fs = std::filesystem;

static size_t countEntries(const TempDirectory &Directory) {
  return std::distance(fs::directory_iterator(Directory.getPath()), {});
}

TEST_CASE("directories are searched for MIR files, in order") {
  const TempDirectory TempDir;
  for (const char *Name : {"b.mir", "a b/c.mir", "a.ll", ".git/d.mir"})
    TempDir.writeText(Name, "");
  fs::create_directory_symlink(TempDir.getPath(), TempDir.getPath("loop"));
  CHECK(getValueOrThrow(
            findMirFiles({TempDir.getPath(), TempDir.getPath("b.mir")})) ==
        std::vector{TempDir.getPath("a b/c.mir"), TempDir.getPath("b.mir")});
  CHECK_THROWS_WITH(getValueOrThrow(findMirFiles({"none.mir"})),
                    "none.mir: No such file or directory");
}

TEST_CASE("walkDirectory visits hidden files, and stops when cancelled") {
  const TempDirectory TempDir;
  for (const char *Name : {".a", "b/c", ".git/d"})
    TempDir.writeText(Name, "");
  size_t FileCount = 0;
  auto CountFile = [&](const llvm::sys::fs::directory_entry &) { ++FileCount; };
  CHECK(!walkDirectory(TempDir.getPath(), CountFile));
  CHECK(FileCount == 2);
  FileCount = 0;
  CHECK(!walkDirectory(TempDir.getPath(), CountFile,
                       [&] { return FileCount > 0; }));
  CHECK(FileCount == 1);
  CHECK(walkDirectory(TempDir.getPath("missing"), CountFile) ==
        std::errc::no_such_file_or_directory);
}

TEST_CASE("a file over the size limit is rejected") {
  const TempDirectory TempDir;
  fs::resize_file(TempDir.writeText("big", ""), limits::MaxFileBytes + 1);
  CHECK_CONTAINS(toString(readFile(TempDir.getPath("big")).takeError()),
                 "limit of 128 MiB");
  CHECK_CONTAINS(toString(readFile("/dev/zero").takeError()),
                 "limit of 128 MiB");
}

TEST_CASE("a rewrite preserves the file mode and symbolic links") {
  const TempDirectory TempDir;
  const fs::perms Mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(TempDir.writeText("100%/real", "old"), Mode);
  fs::create_symlink("100%/real", TempDir.getPath("link"));
  CHECK(toString(rewriteFile(TempDir.getPath("link"), "old", "new")) == "");
  CHECK(TempDir.readText("100%/real") == "new");
  CHECK(fs::is_symlink(TempDir.getPath("link")));
  CHECK(fs::status(TempDir.getPath("link")).permissions() == Mode);
}

TEST_CASE("a failed rewrite preserves the file and leaves no temporary file") {
  const TempDirectory TempDir;
  const std::string Path = TempDir.writeText("f", "old");
  SECTION("concurrent modification") {
    CHECK_CONTAINS(toString(rewriteFile(Path, "older", "new")),
                   "another process modified the file");
  }
  SECTION("read-only") {
    fs::permissions(Path, fs::perms::owner_read);
    CHECK_CONTAINS(toString(rewriteFile(Path, "old", "new")), "read-only");
  }
  SECTION("file size limit exceeded") {
    rlimit OriginalLimit;
    getrlimit(RLIMIT_FSIZE, &OriginalLimit);
    const rlimit FileSizeLimit = {2, OriginalLimit.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &FileSizeLimit);
    const std::string ErrorMessage = toString(rewriteFile(Path, "old", "new"));
    setrlimit(RLIMIT_FSIZE, &OriginalLimit);
    CHECK_CONTAINS(ErrorMessage, "not changed");
  }
  SECTION("killed during the write") {
    const pid_t WriterPid = fork();
    if (WriterPid == 0) {
      const rlimit FileSizeLimit = {2, 2}, CoreSizeLimit = {0, 0};
      signal(SIGXFSZ, SIG_DFL);
      setrlimit(RLIMIT_FSIZE, &FileSizeLimit);
      setrlimit(RLIMIT_CORE, &CoreSizeLimit);
      _exit(llvm::errorToBool(rewriteFile(Path, "old", "new")));
    }
    int Status = 0;
    waitpid(WriterPid, &Status, 0);
    CHECK(WTERMSIG(Status) == SIGXFSZ);
  }
  CHECK(TempDir.readText("f") == "old");
  CHECK(countEntries(TempDir) == 1);
}
