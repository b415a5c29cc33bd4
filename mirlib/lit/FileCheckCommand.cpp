#include "mirlib/lit/FileCheckCommand.h"

namespace mirls {

std::optional<std::string> FileCheckCommand::getInputFile() const {
  const FlagArgument *Flag = findFlag("input-file");
  if (Flag && Flag->Value.Text != "-")
    return Flag->Value.Text;
  return Shell->getStdinFile();
}

bool FileCheckCommand::allowsUnusedPrefixes() const {
  return Flags.isEnabled("allow-unused-prefixes");
}

/// `-D` is not listed, because its value is never a separate argument.
static bool requiresValue(StringRef Name, const ShellWord *) {
  return llvm::is_contained({"check-prefix", "check-prefixes",
                             "comment-prefixes", "dump-input",
                             "dump-input-context", "dump-input-filter",
                             "implicit-check-not", "input-file"},
                            Name);
}

std::optional<FileCheckCommand>
readFileCheckCommand(const ShellCommand &Command) {
  if (Command.getProgram() != "FileCheck")
    return std::nullopt;

  FileCheckCommand Check;
  Check.parseArguments(Command, /*JoinedFlagLetter=*/'D', requiresValue);
  // In `-D=X=1`, the value starts with the first `=`.
  for (const ShellWord &Word : Command.getArguments())
    if (Word.Text.starts_with("-D=") || Word.Text.starts_with("--D="))
      Check.Flags.addFlag("D", Word.Text.substr(Word.Text.find('=')));
  Check.ChecksTestFile = llvm::any_of(Check.Inputs, [&](StringRef Input) {
    return isTestFile(Input == "-" ? Command.getStdinFile().value_or("")
                                   : Input.str());
  });
  for (const ToolCommand::FlagArgument &Flag : Check.FlagArguments)
    if (Flag.Name == "check-prefix" || Flag.Name == "check-prefixes")
      for (auto [Name, Loc] : Flag.getListItems()) {
        Check.PrefixArguments.push_back({Name.str(), Loc});
        Check.Prefixes.Checks.push_back(Name.str());
      }
  if (Check.Prefixes.Checks.empty())
    Check.Prefixes.Checks = {"CHECK"};
  if (Check.Flags.hasFlag("comment-prefixes"))
    Check.Prefixes.Comments = Check.Flags.getListValues("comment-prefixes");
  return Check;
}

} // namespace mirls
