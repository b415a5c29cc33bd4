// A command line parsed by the rules of LLVM's CommandLine library.
#pragma once

#include "mirlib/backend/LlcFlags.h"
#include "mirlib/lit/Shell.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace mirls {

struct ToolCommand {
  /// One flag with its source range.
  struct FlagArgument {
    std::string Name;
    Range Loc;
    /// Empty if the flag has no value.
    LocatedText Value;

    /// Returns each item of a comma-separated value with its source range.
    std::vector<std::pair<StringRef, Range>> getListItems() const;
  };

  /// The 1-based number of the RUN line that contains the command.
  unsigned RunLineNumber = 0;
  /// Points into the TestScript.
  const ShellCommand *Shell = nullptr;
  LlcFlags Flags;
  std::vector<FlagArgument> FlagArguments;
  /// The positional arguments: llc's input, or FileCheck's check file.
  std::vector<std::string> Inputs;
  /// The name of a flag whose required value is missing; otherwise empty.
  std::string FlagWithoutValue;

  /// Returns the source range of the program name.
  Range getProgramLoc() const { return Shell->Words.front().Loc; }
  /// Returns the last flag named \p Name, or null.
  const FlagArgument *findFlag(StringRef Name) const;

  /// Whether the flag \p Name, written without `=`, requires a value.
  /// \p NextWord is null at the end of the command.
  using ValuePredicate =
      llvm::function_ref<bool(StringRef Name, const ShellWord *NextWord)>;
  /// Parses the arguments of \p Command. The value of the flag \p
  /// JoinedFlagLetter directly follows that letter, as in `-O2`.
  void parseArguments(const ShellCommand &Command, char JoinedFlagLetter,
                      ValuePredicate RequiresValue);
};

/// Whether \p Word is a lit substitution for the test file, such as `%s`.
bool isTestFile(StringRef Word);

} // namespace mirls
