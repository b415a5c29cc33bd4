#include "cli/Driver.h"
#include "cli/Command.h"
#include "mirlib/support/Spelling.h"
#include "mirlib/support/Version.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cl = llvm::cl;

namespace mirls {

constexpr llvm::StringLiteral Overview =
    "a language server, linter and explorer for LLVM Machine IR\n";

static void printVersion(llvm::raw_ostream &OS) {
  OS << "mirls " << getVersion() << " (LLVM " LLVM_VERSION_STRING ")\n";
}

/// LLVM's libraries register thousands of options, which a subcommand would
/// accept and pass to every worker. This unregisters them during parsing.
static bool parseCommandLine(int Argc, char **Argv) {
  auto &RegisteredOptions = cl::getRegisteredOptions();
  llvm::DenseMap<StringRef, cl::Option *> LLVMOptions;
  LLVMOptions.swap(RegisteredOptions);
  for (StringRef Name : {"help", "version"})
    RegisteredOptions[Name] = LLVMOptions.lookup(Name);
  for (StringRef Name : {"help-list", "help-hidden", "help-list-hidden",
                         "print-options", "print-all-options"})
    if (cl::Option *GenericOption = LLVMOptions.lookup(Name))
      GenericOption->setHiddenFlag(cl::ReallyHidden);
  RegisteredOptions["help"]->setDescription("Show this help");
  cl::SetVersionPrinter(printVersion);
  // Moves arguments such as `-:15` (a line of standard input) after `--`, so
  // that they are not parsed as options.
  std::vector<const char *> Arguments(Argv, Argv + Argc);
  auto FirstStdinArg = std::stable_partition(
      Arguments.begin(), Arguments.end(),
      [](StringRef Arg) { return !Arg.starts_with("-:"); });
  if (FirstStdinArg != Arguments.end())
    Arguments.insert(FirstStdinArg, "--");
  // With an empty file system, `@callee` is never expanded as a response file.
  llvm::vfs::InMemoryFileSystem EmptyFS;
  std::ignore = EmptyFS.setCurrentWorkingDirectory("/none");
  const bool IsValid = cl::ParseCommandLineOptions(
      Arguments.size(), Arguments.data(), Overview, &llvm::errs(), &EmptyFS);
  RegisteredOptions = std::move(LLVMOptions);
  return IsValid;
}

/// Returns the example of the command \p Name, or else those of all commands.
static std::string formatExamples(ArrayRef<Command *> Commands,
                                  StringRef Name) {
  const bool IsOneCommand =
      std::ranges::contains(Commands, Name, &Command::getName);
  std::string Text = IsOneCommand ? "\nEXAMPLE:\n\n" : "\nEXAMPLES:\n\n";
  for (const Command *Candidate : Commands)
    if (!IsOneCommand || Candidate->getName() == Name)
      Text += formatv("  mirls {0} {1}\n", Candidate->getName(),
                      Candidate->getExampleArguments());
  return Text;
}

int runDriver(int Argc, char **Argv) {
  EmbeddedBackend::runZygoteIfRequested(Argc, Argv);

  // Never destroyed, because LLVM's option registry keeps pointers to their
  // options.
  static Command *const Commands[] = {
      &createServerCommand(),   &createXrefCommand(),
      &createExpandCommand(),   &createLintCommand(),
      &createTestCommand(),     &createUpdateChecksCommand(),
      &createCompareCommand(),  &createSimplifyCommand(),
      &createMakeTestCommand(), &createReduceCommand(),
      &createExerciseCommand(), &createWhyCommand(),
      &createCoverageCommand()};
  std::vector<std::string> Names;
  for (const Command *Candidate : Commands)
    Names.emplace_back(Candidate->getName());
  if (const StringRef FirstArg = Argc > 1 ? Argv[1] : "-";
      !FirstArg.starts_with("-") && !llvm::is_contained(Names, FirstArg)) {
    const std::string Hint = formatSpellingHint(FirstArg, Names);
    return reportError("unknown command '" + FirstArg + "'" +
                       (Hint.empty() ? "; try 'mirls --help'" : Hint));
  }
  static const std::string Examples =
      formatExamples(Commands, Argc > 1 ? Argv[1] : "");
  static const cl::extrahelp ExampleHelp(Examples);
  if (!parseCommandLine(Argc, Argv))
    return ExitFailure;
  for (Command *Candidate : Commands)
    if (Candidate->isSelected())
      return flushOutput(Candidate->run());
  return reportError("missing command; try 'mirls --help'");
}

} // namespace mirls
