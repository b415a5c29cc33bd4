// Identifies the failures of an llc run independently of register numbers,
// addresses and source locations.
#pragma once

#include "mirlib/backend/Llc.h"

namespace mirls {

struct LlcFailure {
  /// Equal for two failures with the same pass and message.
  std::string Signature;
  /// The opcode that the verifier rejects; empty for other failures.
  std::string Opcode;
  /// One line for the user.
  std::string Description;
  /// Empty if llc does not report it.
  std::string Function;
  /// The title of the pass that ran, or that the verifier ran after. Empty if
  /// llc does not report it.
  std::string PassTitle;
  /// FileCheck patterns that match the failure's output, in order.
  std::vector<std::string> CheckPatterns;
  /// Whether the target has no lowering for an operation. Disabling a feature
  /// could turn such a failure into an expected one with the same message.
  bool IsSelectionFailure = false;
  bool RequiresAssertions = false;
  /// Whether the verifier rejects the input before any pass runs.
  bool IsInputInvalid = false;

  bool isSameAs(const LlcFailure &Other) const {
    return Signature == Other.Signature && Opcode == Other.Opcode;
  }
};

/// Returns the distinct failures of \p Result, in llc's order. A timeout, or a
/// job that could not run, has none.
std::vector<LlcFailure> parseLlcFailures(const LlcResult &Result);

/// Whether a signal terminated llc, so that a RUN line needs `not --crash`.
bool hasCrashed(const LlcResult &Result);

/// Whether llc exited or crashed, as opposed to exceeding a limit of mirls.
bool hasTerminated(const LlcResult &Result);

} // namespace mirls
