// Converts LLVM's errors into TraceErrors that refer to source instructions.
#pragma once

#include "mirlib/trace/FunctionTrace.h"

namespace mirls {

/// Returns the first line of \p Message without tags, addresses or numbers, so
/// that the same error has the same signature in two runs.
std::string getErrorSignature(StringRef Message);

/// Resolves errors against the last step of a trace, which must have at least
/// one step.
class FailureReader {
public:
  /// Maps a tag to the origin of the instruction with that number.
  using TagLookup = std::function<Origin(uint32_t)>;

  FailureReader(const FunctionTrace &Trace, TagLookup FindOrigin)
      : Trace(Trace), FindOrigin(std::move(FindOrigin)) {}

  TraceError readError(const RecoverableError &Error) const;
  /// \p Log is the machine verifier's output for the last step.
  TraceError readVerifierLog(StringRef Log) const;
  /// \p Log is LLVM's stderr.
  TraceError readFailure(const JobFailure &Failure, StringRef Log) const;

private:
  TraceError readMessage(TraceError::TraceErrorKind Kind, StringRef Message,
                         StringRef PassContext) const;
  TraceError readReports(StringRef Log, bool IsLastStepLog) const;
  std::optional<Origin> findIntrinsicCall(StringRef Message) const;

  const FunctionTrace &Trace;
  TagLookup FindOrigin;
};

} // namespace mirls
