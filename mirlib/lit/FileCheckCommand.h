// Parses a FileCheck command of a RUN line.
#pragma once

#include "mirlib/lit/CheckDirective.h"
#include "mirlib/lit/LlcCommand.h"

namespace mirls {

struct FileCheckCommand : ToolCommand {
  struct PrefixArgument {
    std::string Name;
    Range Loc;
  };

  /// The prefixes given with `-check-prefix` and `-check-prefixes`, in order.
  std::vector<PrefixArgument> PrefixArguments;
  /// The effective prefixes: `CHECK`, `COM` and `RUN` unless flags override
  /// them.
  CheckPrefixes Prefixes;
  /// Whether the check file is the test file.
  bool ChecksTestFile = false;
  /// The llc command that produces the input, through a pipe or a file;
  /// otherwise null.
  const LlcCommand *SourceLlc = nullptr;
  /// Whether another program, such as sed, transforms the output of SourceLlc
  /// first.
  bool IsFiltered = false;

  /// Returns the file given with `-input-file` or `<`, or std::nullopt if the
  /// input is a pipe.
  std::optional<std::string> getInputFile() const;
  bool allowsUnusedPrefixes() const;
};

/// Returns std::nullopt unless \p Command runs FileCheck. Does not set
/// RunLineNumber or SourceLlc.
std::optional<FileCheckCommand>
readFileCheckCommand(const ShellCommand &Command);

} // namespace mirls
