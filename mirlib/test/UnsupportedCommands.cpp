// Detects, before any command runs, the constructs that TestShell does not
// support.

#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/backend/Tool.h"
#include "mirlib/test/TestShell.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

using UnsupportedReason = std::optional<std::string>;

static UnsupportedReason checkReadSupported(StringRef Word,
                                            const TestPaths &Paths) {
  if (Word == NullDevice || Paths.isTestPath(Word) ||
      Paths.isTemporaryPath(Word) || Paths.isInputPath(Word))
    return std::nullopt;
  return formatv("reads '{0}', which is not %s, %t or a file below %S/Inputs",
                 Word)
      .str();
}

static UnsupportedReason checkWriteSupported(StringRef Word,
                                             const TestPaths &Paths) {
  if (Word == NullDevice || Paths.isTemporaryPath(Word))
    return std::nullopt;
  return formatv("writes '{0}', which is not %t", Word).str();
}

static UnsupportedReason checkSupported(const Redirection &Redirect,
                                        const TestPaths &Paths) {
  // TestShell reports this error when it runs the command.
  if (!isLitRedirection(Redirect.Operator) && Redirect.Operator != "<<")
    return std::nullopt;
  if (Redirect.Operator == "<")
    return checkReadSupported(Redirect.Target.Text, Paths);
  if (Redirect.Operator == "2>&" && Redirect.Target.Text == "1")
    return std::nullopt;
  if (Redirect.Operator == "2>&" || Redirect.Operator == "<<")
    return "uses the redirection '" + Redirect.Operator + Redirect.Target.Text +
           "'";
  return checkWriteSupported(Redirect.Target.Text, Paths);
}

/// Whether \p Word contains a tool name that LLVM's lit configuration replaces
/// with the tool's path, which other configurations do not.
static bool containsToolName(StringRef Word) {
  auto IsNameChar = [](char C, StringRef Punctuation) {
    return llvm::isAlnum(C) || Punctuation.contains(C);
  };
  for (StringRef Tool : {"llc", "lli", "opt", "FileCheck"})
    for (size_t I = 0; (I = Word.find(Tool, I)) != StringRef::npos; ++I) {
      const size_t End = I + Tool.size();
      if ((I == 0 || !IsNameChar(Word[I - 1], "_.-^/\\<")) &&
          (End == Word.size() || !IsNameChar(Word[End], "_.-")))
        return true;
    }
  return false;
}

static UnsupportedReason checkArgumentsSupported(const ShellCommand &Command) {
  for (const ShellWord &Word : Command.getArguments()) {
    if (Word.Text.starts_with("@%"))
      return "uses the response file '" + Word.Text + "'";
    if (containsToolName(Word.Text))
      return "has a tool name in the argument '" + Word.Text +
             "', which lit may replace with a path";
  }
  return std::nullopt;
}

static UnsupportedReason checkInputsSupported(const ToolCommand &Tool,
                                              const TestPaths &Paths) {
  for (StringRef Input : Tool.Inputs) {
    // A second positional argument is an error before any file is read, unless
    // it is a substitution or a response file that expands to flags.
    if (Input == "-" || (Tool.Inputs.size() > 1 &&
                         Input.find_first_of("%@") == StringRef::npos))
      continue;
    if (UnsupportedReason Reason = checkReadSupported(Input, Paths))
      return Reason;
  }
  return std::nullopt;
}

static UnsupportedReason checkSupported(const LlcCommand &Llc,
                                        const TestPaths &Paths) {
  if (Llc.Output && *Llc.Output != "-" && !Llc.Output->empty())
    if (UnsupportedReason Reason = checkWriteSupported(*Llc.Output, Paths))
      return Reason;
  if (Llc.Flags.hasFlag("pass-remarks-output"))
    if (UnsupportedReason Reason = checkWriteSupported(
            Llc.Flags.getValue("pass-remarks-output"), Paths))
      return Reason;
  return checkInputsSupported(Llc, Paths);
}

/// Whether \p Flag makes FileCheck exit before it checks, or is one that every
/// LLVM tool inherits from the Support library.
static bool isUnsupportedFileCheckFlag(const LlcFlags::Flag &Flag) {
  const StringRef Name = Flag.Name;
  return (Name == "dump-input" && Flag.Value == "help") ||
         Name.starts_with("help") || Name.contains("debug-counter") ||
         llvm::is_contained({"h", "version", "print-options",
                             "print-all-options", "crash-diagnostics-dir",
                             "disable-symbolication", "info-output-file",
                             "rng-seed", "sort-timers", "stats", "stats-json",
                             "track-memory"},
                            Name);
}

static UnsupportedReason checkSupported(const FileCheckCommand &Check,
                                        bool IsLast, const TestPaths &Paths) {
  if (!IsLast ||
      llvm::any_of(Check.Shell->Redirections, [&](const Redirection &Redirect) {
        return StringRef(Redirect.Operator).contains('>') &&
               Paths.isTemporaryPath(Redirect.Target.Text);
      }))
    return "pipes or redirects FileCheck's output";
  for (const LlcFlags::Flag &Flag : Check.Flags.Entries)
    if (isUnsupportedFileCheckFlag(Flag))
      return "uses FileCheck's flag '-" + Flag.Name + "'";
  if (std::optional<std::string> Input = Check.getInputFile())
    if (UnsupportedReason Reason = checkReadSupported(*Input, Paths))
      return Reason;
  return checkInputsSupported(Check, Paths);
}

/// Whether \p Argument makes an LLVM tool read more flags, load code or start
/// another program.
static bool isUnsupportedToolArgument(StringRef Argument) {
  const StringRef Name = Argument.ltrim('-').split('=').first;
  return Argument.starts_with("@") ||
         (Argument.starts_with("-") &&
          (isLlcFlagInClass(Name, LlcFlagClass::LoadsPlugin) ||
           llvm::is_contained({"exec-on-ir-change", "print-changed-diff-path",
                               "print-changed-dot-path"},
                              Name)));
}

/// The sandbox denies access to other files too, but only with Landlock, and
/// never to the system's libraries.
static UnsupportedReason checkToolSupported(const ShellCommand &Command,
                                            const TestPaths &Paths) {
  const StringRef Program = Command.getProgram();
  const bool TakesPattern = Program == "sed" || Program == "grep";
  bool ExpectsPattern = TakesPattern;
  for (const ShellWord &Word : Command.getArguments()) {
    const StringRef Argument = Word.Text;
    if (getToolKind(Program) != ToolKind::System &&
        isUnsupportedToolArgument(Argument))
      return formatv("uses {0}'s argument '{1}'", Program, Argument).str();
    if (TakesPattern && (Argument == "-e" || Argument == "-f"))
      ExpectsPattern = Argument == "-e";
    if (!Argument.starts_with("-") && std::exchange(ExpectsPattern, false))
      continue;
    const StringRef Operand = getPathOperand(Argument);
    const std::string Path = Paths.expandSubstitutions(Operand);
    if ((Path.starts_with("/") || Path.contains("../")) &&
        checkReadSupported(Operand, Paths))
      return formatv("gives {0} the path '{1}', which is not %s, %t or a file "
                     "below %S/Inputs",
                     Program, Operand)
          .str();
  }
  return std::nullopt;
}

static UnsupportedReason checkBuiltinSupported(const ShellCommand &Command,
                                               const ShellPipeline &Pipeline,
                                               TestPaths &Paths) {
  const StringRef Program = Command.getProgram();
  if (!Command.NegationWords.empty())
    return formatv("negates '{0}'", Program).str();
  if (Program == "echo")
    return std::nullopt;
  if (Pipeline.Commands.size() > 1 || !Command.Redirections.empty())
    return formatv("pipes or redirects '{0}'", Program).str();
  const StringRef FlagLetters = Program == "rm"      ? "frR"
                                : Program == "mkdir" ? "p"
                                                     : "";
  size_t OperandCount = 0;
  for (const ShellWord &Word : Command.getArguments()) {
    StringRef Argument = Word.Text;
    const bool IsFlag = Argument.consume_front("-");
    if (IsFlag ? OperandCount > 0 || Argument.empty() ||
                     !Argument.ltrim(FlagLetters).empty()
               : !Paths.isTemporaryPath(Argument))
      return formatv("runs '{0}' with '{1}', which is not %t", Program,
                     Word.Text)
          .str();
    OperandCount += !IsFlag;
  }
  if (OperandCount == 0 || (Program == "cd" && OperandCount > 1))
    return formatv("runs '{0}' with {1} operands", Program, OperandCount).str();
  if (Program == "cd")
    Paths.setWorkingDirectory(Command.getArguments().front().Text);
  return std::nullopt;
}

/// Returns the start of a substitution in \p Word that mirls does not expand,
/// or an empty string.
static StringRef findUnknownSubstitution(StringRef Word,
                                         const TestPaths &Paths) {
  for (StringRef Syntax : {"%if ", "%{", "$(", "`"})
    if (Word.contains(Syntax) &&
        Paths.expandSubstitutions(Word).contains(Syntax))
      return Syntax.rtrim();
  // The substitutions of LLVM's lit configuration that can occur in an
  // argument.
  for (StringRef Name : {"%errc_", "%exeext", "%ir2vec", "%llvm", "%load",
                         "%pluginext", "%python", "%shlibext"})
    if (Word.contains(Name))
      return Name;
  return {};
}

static UnsupportedReason checkSupported(const ShellCommand &Command,
                                        const ShellPipeline &Pipeline,
                                        TestPaths &Paths) {
  const bool IsFirst = &Command == &Pipeline.Commands.front();
  const bool IsLast = &Command == &Pipeline.Commands.back();
  if (Command.Words.empty())
    return std::nullopt;
  for (const ShellWord &Word : Command.Words)
    if (StringRef Name = findUnknownSubstitution(Word.Text, Paths);
        !Name.empty())
      return formatv("uses the substitution '{0}'", Name).str();
  // lit runs these through the `not` program, as its configuration decides.
  const StringRef Negation = Command.NegationWords;
  if (Command.ExpectsCrash
          ? !llvm::is_contained({"not --crash", "not not --crash"}, Negation)
          : !IsFirst && Command.NumNegations > 1)
    return formatv("uses '{0}'", Negation).str();
  if (!Command.Environment.empty())
    return "sets the environment variable '" + Command.Environment[0] + "'";
  UnsupportedReason Reason =
      formatv("runs '{0}', which mirls does not support", Command.getProgram())
          .str();
  if (std::optional<LlcCommand> Llc = readLlcCommand(Command))
    Reason = checkSupported(*Llc, Paths);
  else if (auto Check = readFileCheckCommand(Command))
    Reason = checkSupported(*Check, IsLast, Paths);
  else if (getToolKind(Command.getProgram()))
    Reason = checkToolSupported(Command, Paths);
  else if (isShellBuiltin(Command.getProgram()))
    Reason = checkBuiltinSupported(Command, Pipeline, Paths);
  if (!Reason)
    Reason = checkArgumentsSupported(Command);
  for (const Redirection &Redirect : Command.Redirections)
    if (!Reason && !Redirect.Target.Text.empty())
      Reason = checkSupported(Redirect, Paths);
  return Reason;
}

UnsupportedReason getUnsupportedReason(const RunLine &Line, TestPaths &Paths) {
  if (Line.UncertaintyReason)
    return Line.UncertaintyReason;
  for (const ShellPipeline &Pipeline : Line.Pipelines) {
    if (Pipeline.Connector == "&")
      return "runs a command in the background";
    for (const ShellCommand &Command : Pipeline.Commands)
      if (UnsupportedReason Reason = checkSupported(Command, Pipeline, Paths))
        return Reason;
  }
  return std::nullopt;
}

} // namespace mirls
