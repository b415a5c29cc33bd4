#pragma once

#include "mirlib/backend/FileCheck.h"
#include "mirlib/lit/CheckDirective.h"
#include <optional>
#include <vector>

namespace mirls {

struct LlcCommand;
struct LlcJob;
struct LlcResult;

enum class Verdict { Pass, Fail, XFail, XPass, Unsupported, Timeout };

/// Returns "pass", "xfail" and so on.
StringRef getVerdictName(Verdict Outcome);

/// The error of an llc command that failed after parsing its input.
struct LlcDiagnosis {
  Range CommandLoc;
  /// LLVM's first error, or the name of the signal.
  std::string Message;
  /// The failing function; empty if LLVM does not report it.
  std::string Function;
  bool IsFromVerifier = false;
};

struct TestFailure {
  /// The range of the CHECK line, of the line that llc rejects, or else of the
  /// command.
  Range Loc;
  /// A single-line message.
  std::string Message;
  /// The pattern with its variables substituted, and the mismatching input
  /// line.
  std::optional<std::string> Expected, Actual;
  /// A few lines of llc's output around the failure.
  std::string Context;
  /// The 1-based number of the RUN line; 0 if there is none.
  unsigned RunLineNumber = 0;
  /// Whether FileCheck reported the failure, so that regenerating the CHECK
  /// lines might fix it.
  bool IsFromFileCheck = false;
  /// Set if tracing might locate the failure more precisely.
  std::optional<LlcDiagnosis> Llc;

  /// Returns Expected and Actual on one line each; empty if neither is set.
  std::string formatComparison() const;
};

/// The output of one llc command.
struct LlcOutput {
  unsigned RunLineNumber = 0;
  /// The text written to the `-o` file, including standard error after `2>&1`.
  std::string Output;
  std::string Stderr;
  bool IsSuccess = false;
};

/// The input of one FileCheck command, and the matches of its directives.
struct MatchedInput {
  unsigned RunLineNumber = 0;
  CheckPrefixes Prefixes;
  std::string Input;
  /// FileCheckMatch::Line refers to the test file.
  std::vector<FileCheckMatch> Matches;
};

/// The outputs and matches of a test run, in command order.
struct ExecutionLog {
  std::vector<LlcOutput> Outputs;
  /// Filled only if TestOptions::RecordMatches is set.
  std::vector<MatchedInput> MatchedInputs;
};

struct TestOptions {
  bool RecordMatches = false;
  /// Continues with later RUN lines after a failure, unlike lit. Lines that
  /// share no file then run in parallel.
  bool KeepGoing = false;
  /// Records FileCheck's input and treats the command as passed, without
  /// running it.
  bool SkipChecks = false;
  /// Apply disablePasses() to each llc command.
  bool DisablePasses = false;
  /// If set, it is called for each llc command instead of Backend::runLlcJob(),
  /// possibly from several threads.
  llvm::function_ref<LlcResult(const LlcCommand &, const LlcJob &)> RunLlc;
};

/// Returns \p Flags with their passes replaced by `-run-pass=none`, if they
/// make llc print MIR.
LlcFlags disablePasses(const LlcFlags &Flags);

struct TestResult {
  Verdict Outcome = Verdict::Pass;
  /// The reason for Outcome; empty for Pass.
  std::string Reason;
  /// Also filled for XFail. An XPass has one failure, at its XFAIL line.
  std::vector<TestFailure> Failures;
  ExecutionLog Log;
  /// For Unsupported: lit would run the test, or might, but mirls cannot.
  bool IsUnrunnable = false;
  /// For Fail: lit would report the test as unresolved.
  bool IsUnresolved = false;

  /// Whether lit would count this result as a failure.
  bool isFailure() const {
    return Outcome == Verdict::Fail || Outcome == Verdict::XPass ||
           Outcome == Verdict::Timeout;
  }
};

} // namespace mirls
