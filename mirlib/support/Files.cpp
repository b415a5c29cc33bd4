#include "mirlib/support/Files.h"
#include "mirlib/support/DirectoryWalk.h"
#include "mirlib/support/Limits.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

namespace fs = llvm::sys::fs;

namespace mirls {

static llvm::Error createPathError(StringRef Path, const Twine &Message) {
  return llvm::createStringError(Path + ": " + Message);
}

static llvm::Error collectMirFiles(StringRef Directory,
                                   ArrayRef<StringRef> Extensions,
                                   std::vector<std::string> &Files) {
  auto AddFile = [&](const fs::directory_entry &Entry) {
    StringRef Path = Entry.path();
    if (llvm::is_contained(Extensions, llvm::sys::path::extension(Path)) &&
        (Entry.type() == fs::file_type::regular_file ||
         fs::is_regular_file(Path)))
      Files.push_back(llvm::sys::path::remove_leading_dotslash(Path).str());
  };
  const std::error_code EC = walkDirectory(Directory, AddFile);
  return EC ? createPathError(Directory, EC.message()) : llvm::Error::success();
}

llvm::Expected<std::vector<std::string>>
findFiles(ArrayRef<std::string> Paths, ArrayRef<StringRef> Extensions) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    fs::file_status Status;
    if (std::error_code EC = fs::status(Path, Status); EC && Path != "-")
      return createPathError(Path, EC.message());
    if (Path == "-" || !fs::is_directory(Status))
      Files.push_back(Path);
    else if (llvm::Error EC = collectMirFiles(Path, Extensions, Files))
      return EC;
  }
  llvm::sort(Files);
  Files.erase(llvm::unique(Files), Files.end());
  return Files;
}

/// Reads \p File in chunks, because the size of a pipe or a device cannot be
/// checked in advance.
static llvm::Expected<llvm::SmallVector<char, 0>>
readWithSizeLimit(fs::file_t File) {
  constexpr size_t ChunkSize = 64 << 10;
  auto CreateSizeLimitError = [] {
    return llvm::createStringError(formatv("larger than the limit of {0} MiB",
                                           limits::MaxFileBytes / limits::MiB));
  };
  fs::file_status Status;
  if (!fs::status(File, Status) && Status.getSize() > limits::MaxFileBytes)
    return CreateSizeLimitError();
  llvm::SmallVector<char, 0> Text;
  Text.reserve(Status.getSize() + 2);
  for (size_t Size = 0;;) {
    Text.resize_for_overwrite(Size + 1 < Text.capacity() ? Text.capacity()
                                                         : Size + ChunkSize);
    llvm::Expected<size_t> NumBytesRead =
        fs::readNativeFile(File, llvm::MutableArrayRef(Text).drop_front(Size));
    if (!NumBytesRead)
      return NumBytesRead.takeError();
    Text.truncate(Size += *NumBytesRead);
    if (Size > limits::MaxFileBytes)
      return CreateSizeLimitError();
    if (*NumBytesRead == 0)
      return Text;
  }
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(StringRef Path) {
  llvm::Expected<fs::file_t> File =
      Path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(Path);
  if (!File)
    return createPathError(Path, toString(File.takeError()));
  llvm::Expected<llvm::SmallVector<char, 0>> Text = readWithSizeLimit(*File);
  if (Path != "-")
    std::ignore = fs::closeFile(*File);
  if (!Text)
    return createPathError(Path, toString(Text.takeError()));
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(*Text));
}

} // namespace mirls
