// The listings of one function after a sequence of passes, with the origin of
// every instruction.
#pragma once

#include "mirlib/trace/PassPlan.h"
#include "mirlib/trace/UserNames.h"

namespace mirls {

/// An error that occurred while a function was traced.
struct TraceError {
  enum TraceErrorKind {
    /// An invalid triple, flag or pass name, or a selector that the target does
    /// not support.
    InvalidConfiguration,
    /// The function or its IR does not parse or verify.
    InvalidInput,
    GlobalISelFailed,
    /// The machine verifier rejects the function during or after a pass.
    VerifierFailed,
    /// LLVM reported an error and continued; llc then exits with 1.
    RecoverableError,
    /// LLVM crashed, timed out or reported a fatal error.
    BackendFailure,
    /// No worker could run the job. A retry may succeed.
    BackendUnavailable,
  };

  TraceErrorKind Kind = InvalidConfiguration;
  /// A lowercase clause, such as "cannot select G_MUL".
  std::string Message;
  /// The source instruction that caused the error.
  std::optional<Origin> FailingInstr;
  /// Set if Kind is GlobalISelFailed.
  SelectionFailure ISelFailure;

  // The remaining members are set only if isPassError().

  /// The lines of LLVM's message after the first.
  std::string Details;
  /// See getErrorSignature().
  std::string Signature;
  /// Empty if no pass was running.
  PassName Pass;
  /// The index that the first step after the error has, or would have had if
  /// the trace had continued.
  size_t StepIndex = 0;
  /// Whether FailingInstr was found by bisection rather than by its debug
  /// location.
  bool IsLocatedByBisection = false;
  /// Set if Kind is BackendFailure.
  std::optional<JobFailure> Cause;

  // The following members are set if Kind is VerifierFailed.
  enum { BeforePass, InPass, AfterPass } Checkpoint = InPass;
  bool IsInputInvalid = false;
  /// The verifier's other reports from the same run.
  std::vector<TraceError> AdditionalReports;

  /// Whether a pass, or the verifier after it, failed on a parsed function.
  bool isPassError() const { return StepIndex > 0; }
  /// Whether SelectionDAG found no pattern for a node.
  bool isDAGSelectionFailure() const {
    return StringRef(Signature).starts_with("Cannot select");
  }
};

/// Points into the function's Document, but not into any SourceFile version.
struct FunctionTrace {
  struct Step {
    PassName Pass;
    /// Shared with the previous step if the passes changed nothing.
    std::shared_ptr<const Listing> Code;
  };

  std::string Name;
  /// Null unless the input is a machine function.
  const Document *MIRDocument = nullptr;
  /// The result of FunctionHandle::getInstructions().
  std::vector<StringRef> SourceInstrs;
  /// The first step is the input. Empty if LLVM could not load the input.
  std::vector<Step> Steps;
  std::optional<TraceError> FatalError;
  /// Recoverable errors and GlobalISel fallbacks, after which the pipeline
  /// continued.
  std::vector<TraceError> NonFatalErrors;
  UserNames Names;

  // The next two members are set only if the input is IR.
  std::optional<Selector> UsedSelector;
  /// Maps each instruction that FastISel left to SelectionDAG to the
  /// instruction that caused the fallback.
  llvm::DenseMap<Origin, Origin> FastISelFallbacks;

  /// Returns NonFatalErrors, followed by FatalError.
  SmallVector<const TraceError *> getErrors() const;
  /// Whether llc would fail, or the verifier rejects the code.
  bool hasFailed() const;
  /// Whether FatalError occurred in one of the first \p PassCount named passes.
  bool hasStoppedWithinPasses(size_t PassCount) const;

  /// Returns instruction \p Index of \p Code with the source file's names and
  /// without its debug location.
  std::string getInstrText(const Listing &Code, uint32_t Index) const;
  /// Like getInstrText(), but includes the debug location from the source file.
  std::string getInstrTextWithDebugLoc(const Listing &Code,
                                       uint32_t Index) const;
};

/// Builds the trace of \p Function from its \p Snapshots, which are in pipeline
/// order. Any failure or errors in \p JobResult occurred after the last
/// snapshot.
FunctionTrace readTrace(const FunctionHandle &Function,
                        llvm::MutableArrayRef<TraceSnapshot> Snapshots,
                        const TraceResult &JobResult = {});

} // namespace mirls
