// The commands of TestShell other than llc and FileCheck: external programs,
// and the commands that are built into lit's shell.

#include "mirlib/backend/Tool.h"
#include "mirlib/test/TestShell.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

bool isShellBuiltin(StringRef Program) {
  return llvm::is_contained({"cd", "echo", "mkdir", "rm"}, Program);
}

StringRef getPathOperand(StringRef Argument) {
  return Argument.starts_with("-") && Argument.contains('=')
             ? Argument.split('=').second
             : Argument;
}

ToolJob TestShell::createToolJob(const ShellCommand &Command) {
  const std::string Directory = Paths.expandSubstitutions("%S");
  auto GetRelativePath = [&](StringRef Path) {
    return Path.drop_front(Directory.size()).ltrim('/').str();
  };
  const TestPaths ToolPaths(ToolDirectoryPlaceholder.str() + "/" +
                            Paths.expandSubstitutions("%{s:basename}"));
  ToolJob Job{.Program = Command.getProgram().str(),
              .Files = {{"Output/", ""}},
              .DisplayDirectory = Directory,
              .CancelFlag = Ctx.CancelFlag.get()};
  bool UsesTemporaryFiles = !Paths.getWorkingDirectory().empty();
  if (UsesTemporaryFiles)
    Job.WorkingDirectory = GetRelativePath(Paths.getWorkingDirectory());
  for (const ShellWord &Word : Command.getArguments()) {
    const StringRef Operand = getPathOperand(Word.Text);
    const bool IsSourceFile =
        Paths.isTestPath(Operand) || Paths.isInputPath(Operand);
    // A path inside a pattern must match text that has the real path.
    const bool IsPattern = getToolKind(Job.Program) == ToolKind::System &&
                           !IsSourceFile && !Paths.isTemporaryPath(Operand);
    Job.Arguments.push_back(
        (IsPattern ? Paths : ToolPaths).expandSubstitutions(Word.Text));
    UsesTemporaryFiles |= Paths.mentionsTemporaryPath(Word.Text);
    if (IsSourceFile)
      if (const std::string *Contents = lookupFile(Operand))
        Job.Files[GetRelativePath(Paths.resolvePath(Operand))] = *Contents;
  }
  if (UsesTemporaryFiles)
    for (const auto &[Path, Contents] : Files)
      if (Path.starts_with(Paths.expandSubstitutions("%t")))
        Job.Files[GetRelativePath(Path)] = Contents;
  return Job;
}

void TestShell::addParentDirectories(StringRef Path) {
  const size_t MinSize = Paths.expandSubstitutions("%t").size();
  while ((Path = Path.rsplit('/').first).size() >= MinSize)
    Files[Path.str() + "/"];
}

CommandStatus TestShell::runTool(const ShellCommand &Command,
                                 StandardStreams IO) {
  constexpr size_t MaxMessageBytes = 200;
  const StringRef Program = Command.getProgram();
  for (const ShellWord &Word : Command.getArguments())
    if (IndeterminateFiles.contains(Paths.resolvePath(Word.Text)))
      return reportMissingFile(Command, Word.Text, CommandStatus::Failed);
  ToolJob Job = createToolJob(Command);
  Job.Stdin = *IO.Stdin;
  Job.MergeStderr = IO.Stdout && IO.Stdout == IO.Stderr;
  ToolResult Result = Ctx.LLVM->runToolJob(Job);
  if (std::optional<CommandStatus> JobStatus =
          getJobFailureStatus(Command, Result.Failure))
    return *JobStatus;
  if (!Result.UnsupportedReason.empty())
    return CommandStatus::createUnsupported(Result.UnsupportedReason);
  for (auto &[Name, Contents] : Result.WrittenFiles) {
    const std::string Path =
        (StringRef(Job.DisplayDirectory).rtrim('/') + "/" + Name).str();
    if (!Path.starts_with(Paths.expandSubstitutions("%t")))
      return CommandStatus::createUnsupported("writes '" + Name +
                                              "', which is not %t");
    addParentDirectories(Path);
    IndeterminateFiles.erase(Path);
    Files[Path] = std::move(Contents);
  }
  if (IO.Stdout)
    *IO.Stdout += Result.Stdout;
  if (IO.Stderr)
    *IO.Stderr += Result.Stderr;
  if (!Result.Failure && Result.ExitCode == 0)
    return {};

  StringRef Log = Job.MergeStderr ? Result.Stdout : Result.Stderr;
  const StringRef Message = takeLine(Log);
  // A relative path refers to lit's working directory, which is unknown.
  if (Message.contains("No such file or directory") &&
      Job.WorkingDirectory.empty() && !Message.contains(Job.DisplayDirectory))
    return CommandStatus::createUnsupported(
        "makes " + Program + " open a file other than %s and %t");
  CommandStatus Status = CommandStatus::createFailed(
      Command,
      Message.empty()
          ? formatv("{0} exited with code {1}", Program, Result.ExitCode).str()
          : (Program + " failed: " + Message.take_front(MaxMessageBytes))
                .str());
  if (Result.Failure) {
    Status.Failures.front().Message =
        formatv("{0} crashed ({1})", Program, Result.Failure->Message);
    Status.HasCrashed = true;
  }
  return Status;
}

/// Returns std::nullopt for an escape sequence other than `\n`, `\t` and `\\`.
static std::optional<std::string> decodeEchoEscapes(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    if (Text.consume_front("\\n")) {
      Result += '\n';
    } else if (Text.consume_front("\\t")) {
      Result += '\t';
    } else if (Text.consume_front("\\\\")) {
      Result += '\\';
    } else if (Text.front() == '\\') {
      return std::nullopt;
    } else {
      Result += Text.front();
      Text = Text.drop_front();
    }
  }
  return Result;
}

CommandStatus TestShell::runEcho(const ShellCommand &Command,
                                 StandardStreams IO) {
  bool DecodesEscapes = false, AddsNewline = true;
  std::vector<std::string> Words;
  for (const ShellWord &Word : Command.getArguments()) {
    if (Words.empty() && Word.Text == "-e")
      DecodesEscapes = true;
    else if (Words.empty() && Word.Text == "-n")
      AddsNewline = false;
    else
      Words.push_back(Paths.expandSubstitutions(Word.Text));
  }
  std::optional<std::string> Text = llvm::join(Words, " ");
  if (DecodesEscapes)
    Text = decodeEchoEscapes(*Text);
  if (!Text)
    return CommandStatus::createUnsupported(
        "uses an escape sequence of 'echo -e' other than \\n, \\t and \\\\");
  if (IO.Stdout)
    *IO.Stdout += *Text + (AddsNewline ? "\n" : "");
  return {};
}

CommandStatus TestShell::runBuiltin(const ShellCommand &Command,
                                    StandardStreams IO) {
  const StringRef Program = Command.getProgram();
  if (Program == "echo")
    return runEcho(Command, IO);
  std::string Flags;
  for (const ShellWord &Word : Command.getArguments())
    if (Word.Text.starts_with('-'))
      Flags += StringRef(Word.Text).lower();
  for (const ShellWord &Word : Command.getArguments()) {
    if (Word.Text.starts_with('-'))
      continue;
    const std::string Path = Paths.resolvePath(Word.Text);
    const std::string Directory = Path + "/";
    const bool IsDirectory = Files.contains(Directory);
    const bool IsFile = Files.contains(Path);
    if (Program == "cd" && IsDirectory) {
      Paths.setWorkingDirectory(Word.Text);
    } else if (Program == "mkdir" && !IsFile &&
               (Flags.contains('p') ||
                (!IsDirectory && hasParentDirectory(Path)))) {
      addParentDirectories(Directory);
    } else if (Program == "rm" &&
               (IsDirectory ? Flags.contains('r')
                            : IsFile || Flags.contains('f'))) {
      IndeterminateFiles.erase(Path);
      std::erase_if(Files, [&](const auto &File) {
        return File.first == Path || File.first.starts_with(Directory);
      });
    } else {
      // lit keeps the temporary files of earlier runs.
      return CommandStatus::createUnsupported(
          "runs '" + Program + " " + Word.Text +
          "', whose result depends on the files of earlier runs");
    }
  }
  return {};
}

} // namespace mirls
