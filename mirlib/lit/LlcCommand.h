// Parses an llc command of a RUN line.
#pragma once

#include "mirlib/backend/Names.h"
#include "mirlib/lit/ToolCommand.h"

namespace mirls {

/// Flags contains every flag except `-o`.
struct LlcCommand : ToolCommand {
  std::optional<std::string> Output;
  /// Whether the input is the test file, as an argument or through `<`.
  bool ReadsTestFile = false;

  bool readsStandardInput() const {
    return Inputs.empty() || Inputs.front() == "-";
  }
};

/// Returns std::nullopt unless \p Command runs llc. \p FlagSyntax is LLVM's
/// list of NameKind::FlagSyntax; for a flag that is not listed, a heuristic
/// decides whether it takes a value.
std::optional<LlcCommand> readLlcCommand(const ShellCommand &Command,
                                         const NameList &FlagSyntax = {});

} // namespace mirls
