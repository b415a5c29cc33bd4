// Runs subprocesses and manages their temporary files.
#pragma once

#include "mirlib/support/LLVM.h"
#include <string>
#include <vector>

namespace mirls::test {

/// A temporary directory that the destructor removes.
class TempDirectory {
public:
  TempDirectory();
  TempDirectory(const TempDirectory &) = delete;
  ~TempDirectory();

  const std::string &getPath() const { return RootPath; }
  std::string getPath(StringRef Name) const {
    return RootPath + "/" + Name.str();
  }
  /// Writes \p Text to the file \p Name, creating parent directories, and
  /// returns its path.
  std::string writeText(StringRef Name, StringRef Text) const;
  std::string readText(StringRef Name) const;

private:
  std::string RootPath;
};

struct ProcessResult {
  /// The exit code, or the negated signal number after a crash or a timeout.
  int ExitCode = 0;
  std::string Stdout, Stderr;
};

/// Runs \p Command, whose first element is the program's path, without a shell.
ProcessResult runProcess(const std::vector<std::string> &Command,
                         StringRef Input = "", unsigned TimeoutSeconds = 120);
ProcessResult runMirls(std::vector<std::string> Arguments,
                       StringRef Input = "");
/// Runs the llc executable of the linked LLVM.
ProcessResult runLlc(std::vector<std::string> Arguments, StringRef Input = "");

/// Returns the descendants of \p RootPid, parents before children.
std::vector<int> getDescendantPids(int RootPid);
/// Returns the total PSS, in MiB, of \p RootPid and its descendants.
double getProcessTreeMemoryMiB(int RootPid);

/// Returns the sorted paths of the files with \p Extension under \p
/// Subdirectory of the corpus.
std::vector<std::string> findCorpusFiles(StringRef Subdirectory = "",
                                         StringRef Extension = ".mir");

} // namespace mirls::test
