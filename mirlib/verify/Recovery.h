// Error recovery: finds the errors after the first one in a document by
// patching out each error that LLVM stops at and parsing again.
#pragma once

#include "mirlib/source/Excerpt.h"
#include "mirlib/verify/FileVerifier.h"

namespace mirls {

/// Stores the first JobFailure::Unavailable that occurs on any thread.
class BackendFailureState {
public:
  void recordFailure(const JobFailure &Cause);
  bool hasFailed() const { return getFailure().has_value(); }
  std::optional<JobFailure> getFailure() const;

private:
  mutable std::mutex Mutex;
  std::optional<JobFailure> FirstFailure;
};

/// The state shared by all jobs for one file and one configuration.
struct VerificationContext {
  const SourceFile &File;
  LlcFlags Flags;
  std::string Triple;
  const AnalysisContext &Ctx;
  /// IR that parses: the file's IR section, with any errors patched out.
  const Document *IR = nullptr;
  bool IsIRPatched = false;
  mutable BackendFailureState FailureState;

  LoadResult runLoadJob(const LoadJob &Job) const;
  /// Returns true if the request was cancelled or the backend is unavailable;
  /// the results may then be incomplete.
  bool isInterrupted() const {
    return Ctx.isCancelled() || FailureState.hasFailed();
  }
};

struct IRVerification {
  std::string SetupError;
  std::vector<std::string> UnknownFlags, RejectedFlags;
  DocumentVerification DocResult;
  /// The IR with its errors patched out, or null if the original IR parses.
  std::shared_ptr<const Document> PatchedIR;
  /// True if machine functions can be parsed against this IR.
  bool IsUsable = false;
};

/// Verifies the IR section. This also validates the flags, so it runs even if
/// the file has no IR.
IRVerification verifyIRSection(const VerificationContext &VerifyCtx);

/// A load job that LLVM did not complete.
struct LoadAttempt {
  const Excerpt &Input;
  /// The index of the failing function among the functions selected for Input.
  size_t FunctionIndex;
  const LoadResult &Result;
};

/// Collects all errors of \p Function, continuing from \p FirstAttempt, or from
/// a new load job if that is null.
DocumentVerification
verifyFunctionWithRecovery(const VerificationContext &VerifyCtx,
                           const Section &Function,
                           const LoadAttempt *FirstAttempt);

} // namespace mirls
