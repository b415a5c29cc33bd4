#include "mirlib/test/TestShell.h"
#include "mirlib/support/Files.h"
#include "mirlib/test/Explain.h"
#include "mirlib/test/LlcOutputFile.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::string getNormalizedText(const SourceFile &File) {
  std::string Text = File.getText();
  if (StringRef(Text).starts_with(ByteOrderMark))
    Text.erase(0, ByteOrderMark.size());
  if (!StringRef(Text).contains('\r'))
    return Text;
  std::string NormalizedText;
  for (StringRef Remaining = Text; !Remaining.empty();)
    (NormalizedText += takeLine(Remaining)) += '\n';
  // llc rejects a final `...` that no line break follows.
  if (!isLineBreak(Text.back()))
    NormalizedText.pop_back();
  return NormalizedText;
}

TestShell::TestShell(const SourceFile &File, const AnalysisContext &Ctx,
                     TestOptions Options)
    : File(File), Ctx(Ctx), Options(Options), Paths(File.getPath()) {
  Files[Paths.expandSubstitutions("%s")] = getNormalizedText(File);
  Files[NullDevice.str()];
}

const std::string *TestShell::lookupFile(StringRef Word) {
  const std::string Path = Paths.resolvePath(Word);
  if (!Files.contains(Path) && Paths.isInputPath(Word))
    if (auto Buffer = llvm::expectedToOptional(readFile(Path)))
      Files[Path] = (*Buffer)->getBuffer();
  auto It = Files.find(Path);
  return It == Files.end() || IndeterminateFiles.contains(Path) ? nullptr
                                                                : &It->second;
}

bool TestShell::hasParentDirectory(StringRef Path) const {
  const StringRef Parent = Path.rsplit('/').first;
  return Parent.size() < Paths.expandSubstitutions("%t").size() ||
         Files.contains(Parent.str() + "/");
}

std::string *TestShell::openFileForWriting(StringRef Word, bool ShouldAppend) {
  if (Word == NullDevice)
    return nullptr;
  const std::string Path = Paths.resolvePath(Word);
  std::string &Contents = Files[Path];
  if (!ShouldAppend) {
    Contents.clear();
    IndeterminateFiles.erase(Path);
  }
  return &Contents;
}

static void appendToStream(std::string *Stream, StringRef Text) {
  if (Stream)
    *Stream += Text;
}

LlcFlags TestShell::expandFlagValues(LlcFlags Flags) const {
  for (LlcFlags::Flag &Flag : Flags.Entries)
    if (Flag.Value)
      Flag.Value = Paths.expandSubstitutions(*Flag.Value);
  return Flags;
}

CommandStatus
TestShell::reportMissingFile(const ShellCommand &Command, StringRef Word,
                             CommandStatus::StatusKind Kind) const {
  if (IndeterminateFiles.contains(Paths.resolvePath(Word)))
    return {.Kind = CommandStatus::Unsupported,
            .Reason = formatv(
                "reads '{0}', which a failed llc may have removed", Word)};
  CommandStatus ExitStatus =
      CommandStatus::createFailed(Command, "no earlier command wrote '" + Word +
                                               "', or a failed llc removed it");
  ExitStatus.Kind = Kind;
  return ExitStatus;
}

/// The directory may remain from an earlier run of lit.
static CommandStatus reportMissingDirectory(StringRef Word) {
  return CommandStatus::createUnsupported(
      "writes '" + Word + "', whose directory no earlier command created");
}

/// Handles an llc command that mirls rejects itself, so that llc's message is
/// missing from its standard error. The result is Unsupported if \p
/// IsStderrCaptured and \p Command is expected to fail.
static CommandStatus handleUnavailableStderr(CommandStatus RejectionStatus,
                                             const ShellCommand &Command,
                                             bool IsStderrCaptured) {
  if (RejectionStatus.Kind != CommandStatus::Failed || !IsStderrCaptured ||
      !Command.expectsFailure())
    return RejectionStatus;
  return {.Kind = CommandStatus::Unsupported,
          .Reason = "checks llc's message for an invalid command line: " +
                    RejectionStatus.Failures.front().Message};
}

std::optional<CommandStatus>
getJobFailureStatus(const ShellCommand &Command,
                    const std::optional<JobFailure> &JobError) {
  if (JobError && JobError->Kind == JobFailure::Unavailable)
    return CommandStatus{.Kind = CommandStatus::Interrupted,
                         .Reason = JobError->formatMessage()};
  if (!JobError || (JobError->Kind != JobFailure::Timeout &&
                    JobError->Kind != JobFailure::OutOfMemory))
    return std::nullopt;
  return CommandStatus{JobError->Kind == JobFailure::Timeout
                           ? CommandStatus::TimedOut
                           : CommandStatus::OutOfMemory,
                       {{Command.Words.front().Loc,
                         formatJobFailure(Command.getProgram(), *JobError)}}};
}

static CommandStatus getLlcStatus(const LlcResult &Result, const LlcJob &Job,
                                  const LlcCommand &Llc,
                                  const SourceFile &File) {
  if (!Result.UnsupportedFlag.empty())
    return {.Kind = CommandStatus::Unsupported,
            .Reason = "uses llc's flag '-" + Result.UnsupportedFlag + "'"};
  if (Result.WasFileAccessDenied)
    return {.Kind = CommandStatus::Unsupported,
            .Reason = "makes llc open a file other than its input and output"};
  if (std::optional<CommandStatus> JobStatus =
          getJobFailureStatus(*Llc.Shell, Result.Failure))
    return *JobStatus;
  const bool HasCrashed =
      Result.Failure && Result.Failure->Kind != JobFailure::Exit;
  if (!HasCrashed && Result.ExitCode == 0)
    return {};
  return {.Kind = CommandStatus::Failed,
          .Failures = {explainLlcFailure(File, Llc, Job, Result)},
          .HasCrashed = HasCrashed};
}

void TestShell::updateOutputFile(StringRef Word, const LlcResult &Result) {
  if (!Paths.isTemporaryPath(Word))
    return;
  switch (getOutputFileEffect(Result)) {
  case OutputFileEffect::Untouched:
    break;
  case OutputFileEffect::Written:
    *openFileForWriting(Word) = Result.Output;
    break;
  case OutputFileEffect::Removed:
    Files.erase(Paths.resolvePath(Word));
    break;
  case OutputFileEffect::UntouchedOrRemoved:
    if (lookupFile(Word))
      IndeterminateFiles.insert(Paths.resolvePath(Word));
    break;
  }
}

CommandStatus TestShell::runLlc(const LlcCommand &Llc, StandardStreams IO) {
  const ShellCommand &Command = *Llc.Shell;
  const StringRef Name =
      Llc.readsStandardInput() ? "-" : StringRef(Llc.Inputs[0]);
  const std::string *Input = Name == "-" ? IO.Stdin : lookupFile(Name);
  CommandStatus RejectionStatus;
  if (Llc.Inputs.size() > 1)
    RejectionStatus = CommandStatus::createFailed(
        Command, "llc expects one input file, but got '" +
                     llvm::join(Llc.Inputs, "' and '") + "'");
  else if (!Llc.FlagWithoutValue.empty())
    RejectionStatus = CommandStatus::createFailed(
        Command, "llc's flag '-" + Llc.FlagWithoutValue + "' requires a value");
  else if (!Input)
    RejectionStatus = reportMissingFile(Command, Name, CommandStatus::Failed);
  if (RejectionStatus.Kind != CommandStatus::Passed)
    return handleUnavailableStderr(std::move(RejectionStatus), Command,
                                   IO.Stderr);

  const std::string Output = getOutputFileName(Llc);
  if (Paths.isTemporaryPath(Output) &&
      !hasParentDirectory(Paths.resolvePath(Output)))
    return reportMissingDirectory(Output);
  LlcJob Job{expandFlagValues(Llc.Flags),
             Paths.expandSubstitutions(Name),
             *Input,
             /*OutputToStdout=*/Output == "-",
             /*MergeStderr=*/IO.Stdout && IO.Stdout == IO.Stderr,
             Ctx.CancelFlag.get()};
  Ctx.UserOverrides.applyTo(Job.Flags);
  if (Options.DisablePasses)
    Job.Flags = disablePasses(Job.Flags);
  LlcResult Result =
      Options.RunLlc ? Options.RunLlc(Llc, Job) : Ctx.LLVM->runLlcJob(Job);
  CommandStatus ExitStatus = getLlcStatus(Result, Job, Llc, File);

  appendToStream(IO.Stdout, Result.Stdout);
  appendToStream(IO.Stderr, Result.Stderr);
  updateOutputFile(Output, Result);
  if (ExitStatus.Kind == CommandStatus::Passed &&
      Llc.Flags.hasFlag("pass-remarks-output"))
    appendToStream(
        openFileForWriting(Llc.Flags.getValue("pass-remarks-output")),
        Result.Remarks);
  Log.Outputs.push_back(
      {Llc.RunLineNumber, std::move(Result.Stdout) + Result.Output,
       std::move(Result.Stderr), ExitStatus.Kind == CommandStatus::Passed});
  return ExitStatus;
}

CommandStatus TestShell::runFileCheck(const FileCheckCommand &Check,
                                      StandardStreams IO) {
  if (Check.Inputs.size() != 1)
    return CommandStatus::createFailed(
        *Check.Shell, "FileCheck expects exactly one check file, such as %s");
  if (!Check.FlagWithoutValue.empty())
    return CommandStatus::createFailed(
        *Check.Shell,
        "FileCheck's flag '-" + Check.FlagWithoutValue + "' requires a value");
  // Reading the check file from standard input consumes all of that input.
  const std::string EmptyInput;
  const std::string *Checks = Check.Inputs[0] == "-"
                                  ? std::exchange(IO.Stdin, &EmptyInput)
                                  : lookupFile(Check.Inputs[0]);
  if (!Checks)
    return reportMissingFile(*Check.Shell, Check.Inputs[0],
                             CommandStatus::Failed);
  const StringRef InputFile = Check.Flags.hasFlag("input-file")
                                  ? Check.Flags.getValue("input-file")
                                  : "-";
  const std::string *Input =
      InputFile == "-" ? IO.Stdin : lookupFile(InputFile);
  if (!Input)
    return reportMissingFile(*Check.Shell, InputFile, CommandStatus::Failed);

  FileCheckResult Result;
  if (!Options.SkipChecks)
    Result = Ctx.LLVM->runFileCheckJob({expandFlagValues(Check.Flags), *Checks,
                                        *Input, Options.RecordMatches});
  if (Options.RecordMatches && Check.ChecksTestFile)
    Log.MatchedInputs.push_back({Check.RunLineNumber, Check.Prefixes, *Input,
                                 std::move(Result.Matches)});
  std::optional<CommandStatus> JobStatus =
      getJobFailureStatus(*Check.Shell, Result.Failure);
  if (!JobStatus && Result.Failure)
    JobStatus = CommandStatus::createFailed(
        *Check.Shell, formatJobFailure("FileCheck", *Result.Failure));
  if (!JobStatus && Result.Errors.empty())
    return {};
  // The errors that FileCheck reported before a timeout are still valid.
  CommandStatus ExitStatus =
      JobStatus.value_or(CommandStatus{CommandStatus::Failed});
  llvm::append_range(
      ExitStatus.Failures,
      explainFileCheckErrors(File, Check, *Input, Result.Errors));
  return ExitStatus;
}

CommandStatus TestShell::runProgram(const ShellCommand &Command,
                                    unsigned RunLineNumber,
                                    StandardStreams IO) {
  for (const Redirection &Redirect : Command.Redirections) {
    const StringRef Operator = Redirect.Operator, Target = Redirect.Target.Text;
    if (!isLitRedirection(Operator))
      return {CommandStatus::ShellError,
              {{Redirect.Target.Loc,
                formatv("lit's shell does not support the redirection '{0}'",
                        Operator)}}};
    if (Operator != "<" && Operator != "2>&" && Paths.isTemporaryPath(Target) &&
        !hasParentDirectory(Paths.resolvePath(Target)))
      return reportMissingDirectory(Target);
    if (Operator == "<")
      IO.Stdin = lookupFile(Target);
    else if (Operator == "2>&")
      IO.Stderr = IO.Stdout;
    else if (Operator.contains('&'))
      IO.Stderr = IO.Stdout = openFileForWriting(Target);
    else
      (Operator.starts_with("2") ? IO.Stderr : IO.Stdout) =
          openFileForWriting(Target, /*ShouldAppend=*/Operator.ends_with(">>"));
    if (!IO.Stdin)
      return reportMissingFile(Command, Target, CommandStatus::Unresolved);
  }
  if (std::optional<LlcCommand> Llc =
          readLlcCommand(Command, *Ctx.LLVM->getNames(NameKind::FlagSyntax))) {
    Llc->RunLineNumber = RunLineNumber;
    return runLlc(*Llc, IO);
  }
  if (std::optional<FileCheckCommand> Check = readFileCheckCommand(Command)) {
    Check->RunLineNumber = RunLineNumber;
    return runFileCheck(*Check, IO);
  }
  return isShellBuiltin(Command.getProgram()) ? runBuiltin(Command, IO)
                                              : runTool(Command, IO);
}

/// Applies the `not --crash` and `not` wrappers of \p Command to \p ExitStatus.
static CommandStatus applyNegations(CommandStatus ExitStatus,
                                    const ShellCommand &Command) {
  if (ExitStatus.Kind > CommandStatus::Failed)
    return ExitStatus;
  if (Command.ExpectsCrash && ExitStatus.HasCrashed)
    ExitStatus = {};
  else if (Command.ExpectsCrash && ExitStatus.Kind == CommandStatus::Failed)
    ExitStatus.Failures.front().Message += " (an error, where 'not --crash' "
                                           "expects a crash)";
  else if (Command.ExpectsCrash)
    ExitStatus = CommandStatus::createFailed(
        Command,
        Command.getProgram() + " succeeds, but 'not --crash' expects a crash");

  // Only a single `not` distinguishes a crash from an error.
  if (Command.NumNegations > 0 && Command.NegationWords != "not")
    ExitStatus.HasCrashed = false;
  for (unsigned I = 0; I < Command.NumNegations; ++I) {
    if (std::exchange(ExitStatus.HasCrashed, false))
      ExitStatus.Failures.front().Message +=
          " (a crash, which needs 'not --crash')";
    else if (ExitStatus.Kind == CommandStatus::Failed)
      ExitStatus = {};
    else
      ExitStatus = CommandStatus::createFailed(
          Command,
          Command.getProgram() + " succeeds, but 'not' expects it to fail");
  }
  return ExitStatus;
}

CommandStatus TestShell::run(const ShellCommand &Command,
                             unsigned RunLineNumber, std::string &Pipe) {
  if (Ctx.isCancelled())
    return {.Kind = CommandStatus::Interrupted, .Reason = "cancelled"};
  const std::string Input = std::exchange(Pipe, "");
  CommandStatus ExitStatus = applyNegations(
      runProgram(Command, RunLineNumber, {&Input, &Pipe, nullptr}), Command);
  for (TestFailure &CommandFailure : ExitStatus.Failures)
    CommandFailure.RunLineNumber = RunLineNumber;
  return ExitStatus;
}

/// Under lit's pipefail, any command that fails makes the pipeline fail.
CommandStatus TestShell::run(const ShellPipeline &Pipeline,
                             const RunLine &Line) {
  std::string Pipe;
  CommandStatus FirstFailure;
  for (const ShellCommand &Command : Pipeline.Commands) {
    // After a failure, a command matters only for the files that it opens.
    if (FirstFailure.Kind == CommandStatus::Failed &&
        Line.Pipelines.size() == 1 && !Command.getStdinFile())
      continue;
    CommandStatus ExitStatus = run(Command, Line.Number, Pipe);
    if (ExitStatus.Kind > CommandStatus::Failed)
      return ExitStatus;
    if (FirstFailure.Kind == CommandStatus::Passed)
      FirstFailure = std::move(ExitStatus);
  }
  return FirstFailure;
}

CommandStatus TestShell::run(const RunLine &Line) {
  CommandStatus LastStatus;
  for (const ShellPipeline &Pipeline : Line.Pipelines) {
    if (LastStatus.Kind > CommandStatus::Failed)
      break;
    if (Pipeline.Connector !=
        (LastStatus.Kind == CommandStatus::Passed ? "||" : "&&"))
      LastStatus = run(Pipeline, Line);
  }
  return LastStatus;
}

} // namespace mirls
