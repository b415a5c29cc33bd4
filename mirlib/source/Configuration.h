// Derives the LLVM configuration of a file from its RUN lines, with its IR as
// the fallback.
#pragma once

#include "mirlib/source/SourceFile.h"
#include "llvm/Support/Error.h"

namespace mirls {

/// The settings that the user specified on the command line or in the editor.
struct Overrides {
  /// The one-based number of the selected RUN line.
  std::optional<unsigned> RunLineNumber;
  std::string Triple, CPU, Features;

  bool empty() const {
    return !RunLineNumber && Triple.empty() && CPU.empty() && Features.empty();
  }
  void applyTo(LlcFlags &Flags) const;
};

struct Configuration {
  /// The llc flags with the overrides applied, excluding the input and output
  /// files.
  LlcFlags Flags;
  /// Points into the file's script; null if no RUN line runs llc.
  const LlcCommand *Command = nullptr;

  /// Returns the triple from the flags, or else from the IR. An empty string
  /// selects llc's default.
  std::string getTriple(const SourceFile &File) const;
};

/// Returns one configuration for each llc command that reads \p File, in source
/// order. The result is empty if neither a RUN line nor a triple specifies the
/// target. Fails only if Overrides::RunLineNumber does not select a RUN line
/// that runs llc.
llvm::Expected<std::vector<Configuration>>
getConfigurations(const SourceFile &File, const Overrides &UserOverrides);

/// Returns the first result of getConfigurations(), or fails with
/// NoTargetMessage if there is none.
llvm::Expected<Configuration>
getFirstConfiguration(const SourceFile &File, const Overrides &UserOverrides);

/// The error message for a file that has no configuration.
inline constexpr llvm::StringLiteral NoTargetMessage =
    "no target: add a line such as '# RUN: llc -mtriple=aarch64 -run-pass=none "
    "-o - %s', or a 'target triple' in the IR, or pass --mtriple";

} // namespace mirls
