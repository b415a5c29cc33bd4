// The base class, options and error reporting of the subcommands. Each
// subcommand has its own file.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "llvm/Support/CommandLine.h"

namespace mirls {

enum ExitStatus {
  ExitSuccess = 0,
  /// An error or a warning was found, a test failed, or nothing matched.
  ExitFindings = 1,
  /// Invalid usage, or an internal failure.
  ExitFailure = 2,
};

/// A subclass declares its options as members, each with `cl::sub(Sub)`.
class Command {
public:
  virtual ~Command() = default;
  virtual ExitStatus run() = 0;
  StringRef getName() const { return Sub.getName(); }
  StringRef getExampleArguments() const { return ExampleArguments; }
  bool isSelected() const { return static_cast<bool>(Sub); }

protected:
  /// \p ExampleArguments follow the command's name in `--help`.
  Command(StringRef Name, StringRef Description, StringRef ExampleArguments)
      : Sub(Name, Description), ExampleArguments(ExampleArguments) {}

  llvm::cl::SubCommand Sub;

private:
  StringRef ExampleArguments;
};

/// The options --run, --mtriple, --mcpu, --mattr, --llc, --timeout-scale and
/// -j.
class AnalysisOptions {
public:
  explicit AnalysisOptions(llvm::cl::SubCommand &Sub);

  /// Starts the workers, so call it before the process allocates much memory.
  /// Fails if LLVM does not have the target. The context is valid until the
  /// process exits.
  llvm::Expected<AnalysisContext> createContext() const;

  /// Hides --run, --mtriple, --mcpu and --mattr from the help of a command that
  /// rejects them.
  void hideOverrides();

  Overrides getOverrides() const;
  unsigned getJobCount() const;
  const std::string &getLlcPath() const { return Llc; }
  /// Passes --timeout-scale to setTimeoutScale(), unless it is out of range.
  llvm::Error applyTimeoutScale() const;

private:
  llvm::cl::opt<unsigned> Run;
  llvm::cl::opt<std::string> Triple, CPU, Features, Llc;
  llvm::cl::opt<double> TimeoutScale;
  llvm::cl::opt<unsigned> Jobs;
};

/// Prints "mirls: error: " and \p Message, and returns ExitFailure.
ExitStatus reportError(const Twine &Message);
inline ExitStatus reportError(llvm::Error Err) {
  return reportError(toString(std::move(Err)));
}

/// Prints "mirls: " and \p Message, which describes the query, and returns
/// ExitFindings.
ExitStatus reportNoMatch(const Twine &Message);

/// Flushes standard output. Returns \p Status, or ExitFailure after a write
/// error.
ExitStatus flushOutput(ExitStatus Status);

/// Returns \p Text with control characters, which a terminal would interpret,
/// replaced by `<U+XXXX>`. Keeps line breaks and tabs.
std::string escapeControlChars(StringRef Text);

Command &createServerCommand();
Command &createXrefCommand();
Command &createExpandCommand();
Command &createWhyCommand();
Command &createLintCommand();
Command &createTestCommand();
Command &createUpdateChecksCommand();
Command &createCompareCommand();
Command &createCoverageCommand();
Command &createSimplifyCommand();
Command &createMakeTestCommand();
Command &createReduceCommand();
Command &createExerciseCommand();

} // namespace mirls
