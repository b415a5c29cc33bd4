#include "selectors/sandbox/AtomicFile.h"
#include "mirlib/support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <unistd.h>

namespace mirls {

namespace fs = llvm::sys::fs;

namespace {

/// Writes a temporary file that atomically replaces another file. If the file
/// system supports O_TMPFILE, the file is unnamed until it is complete, so a
/// killed process leaves no temporary file.
class AtomicFileWriter {
public:
  ~AtomicFileWriter() {
    close(FD);
    unlink(Path.c_str());
  }

  std::error_code createTempFile(StringRef TargetPath) {
    Path = llvm::sys::path::parent_path(TargetPath);
    if (fs::exists(ProcFDDirectory))
      FD = open(Path.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, fs::owner_read);
    HasName = FD < 0;
    // createUniquePath replaces every % in its model, so the model must not
    // include the directory.
    llvm::SmallString<32> Name;
    fs::createUniquePath(".mirls-%%%%%%%%%%%%", Name, /*MakeAbsolute=*/false);
    llvm::sys::path::append(Path, Name);
    return HasName ? fs::openFileForWrite(Path, FD, fs::CD_CreateNew,
                                          fs::OF_None, fs::owner_read)
                   : std::error_code();
  }

  std::error_code replaceFile(StringRef TargetPath) {
    const std::string DescriptorPath = ProcFDDirectory + std::to_string(FD);
    if (!HasName && linkat(AT_FDCWD, DescriptorPath.c_str(), AT_FDCWD,
                           Path.c_str(), AT_SYMLINK_FOLLOW) != 0)
      return llvm::errnoAsErrorCode();
    return fs::rename(Path, TargetPath);
  }

  int FD = -1;

private:
  static constexpr const char *ProcFDDirectory = "/proc/self/fd/";

  llvm::SmallString<256> Path;
  bool HasName = false;
};

} // namespace

/// Writes \p Text to \p FD, sets the mode and owner from \p OriginalStatus, and
/// calls fsync.
static std::error_code writeAndSync(int FD, StringRef Text,
                                    const fs::file_status &OriginalStatus) {
  llvm::raw_fd_ostream Out(FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Text;
  if (std::error_code EC = Out.error()) {
    Out.clear_error();
    return EC;
  }
  // Only root can change the owner of a file. For other users, preserve the
  // group only.
  if (fs::changeFileOwnership(FD, OriginalStatus.getUser(),
                              OriginalStatus.getGroup()))
    std::ignore = fs::changeFileOwnership(FD, -1, OriginalStatus.getGroup());
  if (std::error_code EC = fs::setPermissions(FD, OriginalStatus.permissions()))
    return EC;
  return fsync(FD) ? llvm::errnoAsErrorCode() : std::error_code();
}

llvm::Error rewriteFile(StringRef Path, StringRef OldText, StringRef NewText) {
  auto CreateRewriteError = [&](const Twine &Reason) {
    return llvm::createStringError(Path + ": not changed: " + Reason);
  };
  llvm::SmallString<256> RealPath;
  fs::file_status Status;
  if (std::error_code EC = fs::real_path(Path, RealPath))
    return CreateRewriteError(EC.message());
  if (std::error_code EC = fs::status(RealPath, Status))
    return CreateRewriteError(EC.message());
  if (!fs::is_regular_file(Status))
    return CreateRewriteError("the path is not a regular file");
  if (!(Status.permissions() & fs::all_write) || !fs::can_write(RealPath))
    return CreateRewriteError("the file is read-only");

  AtomicFileWriter Writer;
  if (std::error_code EC = Writer.createTempFile(RealPath))
    return CreateRewriteError(EC.message());
  if (std::error_code EC = writeAndSync(Writer.FD, NewText, Status))
    return CreateRewriteError(EC.message());

  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> CurrentContents =
      readFile(RealPath);
  if (!CurrentContents)
    return CurrentContents.takeError();
  if ((*CurrentContents)->getBuffer() != OldText)
    return CreateRewriteError("another process modified the file after mirls "
                              "read it; run the command again");
  if (std::error_code EC = Writer.replaceFile(RealPath))
    return CreateRewriteError(EC.message());
  return llvm::Error::success();
}

} // namespace mirls
