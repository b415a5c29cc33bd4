// Collects all errors that LLVM's parser and verifier report for a file. LLVM
// stops at its first error and often reports no source location, so this code
// recovers from each error and locates it.
#pragma once

#include "mirlib/backend/Load.h"
#include "mirlib/query/AnalysisContext.h"

namespace mirls {

struct LlvmError {
  enum ErrorSource {
    Parser,
    Verifier,
    /// LLVM crashed, timed out or reported a fatal error.
    CrashOrTimeout,
    /// Reported by mirls: error recovery for this function reached its limit.
    ErrorLimit,
  };

  ErrorSource Source = Parser;
  /// The range of the offending token, relative to its document.
  Range Loc;
  /// LLVM's message, with names mapped back to the source numbering.
  std::string Message;
  /// The operand or register that a verifier report refers to.
  std::string OperandText;
  /// The remaining lines of a verifier report.
  std::string Details;

  std::string formatMessage() const;
  bool operator==(const LlvmError &) const = default;
};

/// LLVM's errors and warnings for one document under one configuration.
struct DocumentVerification {
  /// The errors, in source order.
  std::vector<LlvmError> Errors;
  /// Each warning identifies its instruction by an index into the document's
  /// Body::Instructions.
  std::vector<InstrWarning> Warnings;
};

struct VerificationResult {
  /// One of these is set if verification could not run because the target or a
  /// worker is unavailable.
  std::string SetupError;
  std::optional<JobFailure> BackendError;
  /// See LoadResult.
  std::vector<std::string> UnknownFlags, RejectedFlags;

  /// The documents that have an error or a warning, in file order.
  std::vector<
      std::pair<const Section *, std::shared_ptr<const DocumentVerification>>>
      Documents;
};

/// Parses and verifies \p File under \p Config. Each document caches its
/// result, so after an edit only the changed function is sent to LLVM.
VerificationResult verifyWithLLVM(const SourceFile &File,
                                  const Configuration &Config,
                                  const AnalysisContext &Ctx);

} // namespace mirls
