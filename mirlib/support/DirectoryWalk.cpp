#include "mirlib/support/DirectoryWalk.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace mirls {

bool isHiddenPath(StringRef Path) {
  return llvm::sys::path::filename(Path).starts_with(".");
}

std::error_code
walkDirectory(StringRef Root,
              llvm::function_ref<void(const fs::directory_entry &)> Visit,
              llvm::function_ref<bool()> IsCancelled) {
  std::error_code FirstError;
  SmallVector<std::string> Worklist = {Root.str()};
  while (!Worklist.empty() && !(IsCancelled && IsCancelled())) {
    const std::string Directory = Worklist.pop_back_val();
    std::error_code Error;
    fs::directory_iterator Entry(Directory, Error, /*follow_symlinks=*/false),
        End;
    if (Entry == End && Directory != Root)
      continue;
    for (; Entry != End && !Error; Entry.increment(Error)) {
      if (Entry->type() != fs::file_type::directory_file)
        Visit(*Entry);
      else if (!isHiddenPath(Entry->path()))
        Worklist.push_back(Entry->path());
    }
    if (!FirstError)
      FirstError = Error;
  }
  return FirstError;
}

} // namespace mirls
