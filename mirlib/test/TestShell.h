// Emulates the shell in which lit executes RUN lines. It supports a fixed
// set of programs, and only the test file, its inputs and its temporary files.
#pragma once

#include "mirlib/lit/TestPaths.h"
#include "mirlib/query/AnalysisContext.h"
#include "mirlib/test/TestResult.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace mirls {

struct LlcResult;

inline constexpr llvm::StringLiteral NullDevice = "/dev/null";

/// Returns the text of \p File as LLVM's repository stores it: without a byte
/// order mark or CRLF.
std::string getNormalizedText(const SourceFile &File);

/// Returns why TestShell cannot run \p Line, as a phrase that completes "RUN
/// line N ...", such as "runs 'awk'", or std::nullopt if the line is supported.
/// Applies the line's `cd` commands to \p Paths.
std::optional<std::string> getUnsupportedReason(const RunLine &Line,
                                                TestPaths &Paths);

/// Whether lit's shell implements \p Program itself, and TestShell does too.
bool isShellBuiltin(StringRef Program);

/// Returns the value of `-flag=value`, or else \p Argument.
StringRef getPathOperand(StringRef Argument);

/// The result of a command, a pipeline or a RUN line.
struct CommandStatus {
  enum StatusKind {
    Passed,
    Failed,
    // The following kinds end the test, regardless of `not` and `||`.
    /// lit's shell rejects the command. XFAIL applies, as it does to Failed.
    ShellError,
    /// lit itself would stop with an exception.
    Unresolved,
    TimedOut,
    OutOfMemory,
    /// The command needs an operation that workers are denied, or lit's result
    /// is unknown.
    Unsupported,
    /// The request was cancelled, or no worker is available.
    Interrupted,
  };

  StatusKind Kind = Passed;
  /// Non-empty for each Kind from Failed to OutOfMemory.
  std::vector<TestFailure> Failures;
  /// Set for Unsupported and Interrupted.
  std::string Reason;
  /// Whether Kind is Failed because a signal terminated the command.
  bool HasCrashed = false;

  static CommandStatus createFailed(const ShellCommand &Command,
                                    const Twine &Message) {
    return {Failed, {{Command.Words.front().Loc, Message.str()}}};
  }
  static CommandStatus createUnsupported(const Twine &Reason) {
    return {.Kind = Unsupported, .Reason = Reason.str()};
  }
};

/// Returns the status of a job that timed out, ran out of memory or had no
/// worker, or std::nullopt for any other job.
std::optional<CommandStatus>
getJobFailureStatus(const ShellCommand &Command,
                    const std::optional<JobFailure> &JobError);

class TestShell {
public:
  TestShell(const SourceFile &File, const AnalysisContext &Ctx,
            TestOptions Options = {});

  /// getUnsupportedReason() must return std::nullopt for \p Line.
  CommandStatus run(const RunLine &Line);
  /// Runs one command of a supported line. \p Pipe holds its standard input,
  /// and receives its standard output.
  CommandStatus run(const ShellCommand &Command, unsigned RunLineNumber,
                    std::string &Pipe);

  ExecutionLog takeExecutionLog() { return std::exchange(Log, {}); }

private:
  /// The buffers of a command's standard streams; output to a null buffer is
  /// discarded.
  struct StandardStreams {
    const std::string *Stdin;
    std::string *Stdout, *Stderr;
  };

  CommandStatus run(const ShellPipeline &Pipeline, const RunLine &Line);
  CommandStatus runProgram(const ShellCommand &Command, unsigned RunLineNumber,
                           StandardStreams IO);
  CommandStatus runLlc(const LlcCommand &Llc, StandardStreams IO);
  CommandStatus runFileCheck(const FileCheckCommand &Check, StandardStreams IO);
  CommandStatus runTool(const ShellCommand &Command, StandardStreams IO);
  CommandStatus runBuiltin(const ShellCommand &Command, StandardStreams IO);
  CommandStatus runEcho(const ShellCommand &Command, StandardStreams IO);
  ToolJob createToolJob(const ShellCommand &Command);
  /// Writes or removes the output file \p Word as the llc job with \p Result
  /// would have.
  void updateOutputFile(StringRef Word, const LlcResult &Result);
  /// Returns the status of \p Command after lookupFile() has failed for \p
  /// Word.
  CommandStatus reportMissingFile(const ShellCommand &Command, StringRef Word,
                                  CommandStatus::StatusKind Kind) const;
  LlcFlags expandFlagValues(LlcFlags Flags) const;
  /// Returns the contents of the file \p Word, or null if it does not exist.
  const std::string *lookupFile(StringRef Word);
  /// Returns the buffer of the file \p Word, or null for the null device.
  std::string *openFileForWriting(StringRef Word, bool ShouldAppend = false);
  /// Whether the directory of the temporary file \p Path exists.
  bool hasParentDirectory(StringRef Path) const;
  void addParentDirectories(StringRef Path);

  const SourceFile &File;
  const AnalysisContext &Ctx;
  const TestOptions Options;
  TestPaths Paths;
  /// Maps an absolute path to the contents. A directory's path ends in `/`.
  std::map<std::string, std::string> Files;
  /// The files that a crashed llc may or may not have removed.
  llvm::StringSet<> IndeterminateFiles;
  ExecutionLog Log;
};

} // namespace mirls
