// Expands lit's path substitutions, such as `%s` and `%t`.
#pragma once

#include "mirlib/support/LLVM.h"
#include <string>
#include <vector>

namespace mirls {

class TestPaths {
public:
  /// A \p Path without a `.mir` or `.ll` extension, such as `-`, is treated as
  /// a MIR file.
  explicit TestPaths(StringRef Path);

  std::string expandSubstitutions(StringRef Word) const;

  /// Applies `cd` to \p Word. Before that, the working directory is unknown.
  void setWorkingDirectory(StringRef Word) {
    WorkingDirectory = resolvePath(Word);
  }
  const std::string &getWorkingDirectory() const { return WorkingDirectory; }
  /// Expands \p Word, and makes it absolute if the working directory is known.
  std::string resolvePath(StringRef Word) const;

  // These predicates take \p Word with its substitutions unexpanded.
  bool isTestPath(StringRef Word) const {
    return resolvePath(Word) == TestPath;
  }
  /// True for `%t`, `%t.err`, `%t/a.ll` and so on, but not for a path with `..`
  /// or a wildcard.
  bool isTemporaryPath(StringRef Word) const;
  bool mentionsTemporaryPath(StringRef Text) const {
    return expandSubstitutions(Text).contains(TemporaryPath);
  }
  /// True for a path below `%S/Inputs`, unless it exists and, with symbolic
  /// links resolved, is not a regular file below that directory.
  bool isInputPath(StringRef Word) const;

private:
  std::string TestPath, TemporaryPath, WorkingDirectory;
  /// Pairs of a name, without its `%`, and its replacement.
  std::vector<std::pair<std::string, std::string>> Substitutions;
};

} // namespace mirls
