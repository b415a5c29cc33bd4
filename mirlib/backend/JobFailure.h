#pragma once

#include <string>

namespace mirls {

/// The reason why a job did not complete.
struct JobFailure {
  enum FailureKind {
    /// The process received a signal, for example from a failed assertion.
    Crash,
    /// LLVM called report_fatal_error in a way that makes llc abort.
    Abort,
    /// LLVM called exit, or report_fatal_error in a way that makes llc exit.
    Exit,
    Timeout,
    OutOfMemory,
    /// No process could run the job. The input did not cause the failure.
    Unavailable,
  };

  FailureKind Kind = Crash;
  /// LLVM's error message, or the name of the signal.
  std::string Message;
  /// The stack trace entry if a pass was running: "Running pass 'Legalizer' on
  /// function '@f'".
  std::string PassContext;
  /// The exit code if Kind is Exit.
  int ExitCode = 1;

  /// Returns a message for the user, such as "LLVM crashed (segmentation
  /// fault)".
  std::string formatMessage() const;
};

} // namespace mirls
