// The parser for what llc, or the embedded LLVM, prints to stderr.
#pragma once

#include "mirlib/backend/Load.h"
#include "mirlib/backend/Trace.h"
#include "mirlib/support/LLVM.h"
#include <vector>

namespace mirls {

/// A stack trace entry: "Running pass 'Legalizer' on function '@f'".
struct RunningPass {
  /// Empty if the entry names no pass.
  StringRef Title;
  /// Without its sigil; empty for a module pass.
  StringRef Function;
};

RunningPass parseRunningPass(StringRef Entry);

/// Every member is a slice of the log, and is empty if the log lacks it.
struct LlcStderr {
  /// From the line of the first error of any kind to the end of the log.
  StringRef FromFirstError;
  /// The text after each "error: " that llc continued after.
  std::vector<StringRef> Errors;
  /// All lines of the message after "LLVM ERROR: ".
  StringRef FatalError;
  /// The function of the machine verifier's first report.
  StringRef RejectedFunction;
  /// When the verifier ran: "After Legalizer", "Before register coalescing".
  StringRef VerifierBanner;
};

LlcStderr parseLlcStderr(StringRef Log);

/// Renames the SelectionDAG nodes in \p Message from their addresses, which
/// differ in each run, to `t0`, `t1` and so on.
std::string numberDAGNodes(StringRef Message);

/// The name in the first machine verifier report of \p Log, not trimmed.
std::optional<StringRef> findRejectedFunction(StringRef Log);

/// Returns the offset of the bug report request and stack dump that \p Log ends
/// with after a crash, or else its size.
size_t findCrashReport(StringRef Log);

/// Returns the message of the last failed assertion or llvm_unreachable in
/// \p Log, or an empty string.
std::string findCrashMessage(StringRef Log);

/// Returns the fatal error or crash that \p Log reports; nullopt if llc exited
/// normally. \p Signal is 0 if none terminated llc. The message of a crash is
/// empty unless an assertion or llvm_unreachable printed one.
std::optional<JobFailure> parseFailure(StringRef Log, int ExitCode, int Signal);

/// \p Line without prefixes such as "llc: error: " and "LLVM ERROR: ".
StringRef stripErrorPrefixes(StringRef Line);

/// The first line of the first verifier report, or else of the first error.
std::optional<StringRef> findFirstErrorMessage(StringRef Log);

/// All of \p Log after its last "error: ".
std::optional<StringRef> findLastErrorMessage(StringRef Log);

/// A line and a column as llc prints them, 1-based.
struct ErrorLocation {
  uint32_t Line = 0, Column = 0;
};

/// Removes `InputName:12:5` from the front of \p Message, which is unchanged if
/// it does not start with a location.
std::optional<ErrorLocation> consumeErrorLocation(StringRef &Message,
                                                  StringRef InputName);

/// The errors of the YAML, MIR and IR parsers in the input \p InputName.
std::vector<ParserError> parseParserErrors(StringRef Log, StringRef InputName);

/// Sets Errors, IRVerifierLog and SetupError of \p Result from \p Log.
void parseLoadErrors(StringRef Log, StringRef InputName, LoadResult &Result);

struct FlagError {
  /// Without dashes or a value.
  StringRef Name;
  /// False if the flag exists but its value is invalid.
  bool IsUnknown = false;
};

std::vector<FlagError> parseFlagErrors(StringRef Log);

/// "remark: FILE:LINE:COLUMN: MESSAGE". An absent line or column is 0.
struct LlcRemark {
  ErrorLocation Location;
  StringRef Message;
};

std::vector<LlcRemark> parseRemarks(StringRef Log);

/// The lines of \p Log that say llc ignores a CPU, a feature or an ABI.
std::vector<StringRef> findSubtargetWarnings(StringRef Log);

/// The version number in the \p Output of `llc --version`, or an empty string.
StringRef parseLLVMVersion(StringRef Output);

bool reportsUnknownCPU(StringRef Log);
bool reportsUnknownFeature(StringRef Log);

/// Whether \p Log has FastISel's remark on arguments that it cannot lower.
bool reportsFastISelArgumentFailure(StringRef Log);

/// Whether \p Log reports a file that llc could not open. A line that only
/// quotes \p Input does not count.
bool reportsOpenFailure(StringRef Log, StringRef Input);

/// Whether \p Log has an error that llc reports before it opens its output: one
/// in its flags, its target or the syntax of the IR.
bool reportsErrorBeforeOpeningOutput(StringRef Log);

/// Whether \p Log has an error after which llc exits without removing its empty
/// output file.
bool reportsErrorWithoutCleanup(StringRef Log);

} // namespace mirls
