// Computes the edits of each clean-up. These plans are cheap and unvalidated;
// simplifyTest() reruns the test before it applies one.
#pragma once

#include "mirlib/refactor/KeyDefaults.h"

namespace mirls {

struct FunctionFacts;

struct CleanUpPlan {
  /// The single-line range of the first change.
  Range Loc;
  /// The number of keys, table entries, numbers or blocks that the plan
  /// changes.
  size_t ChangeCount = 0;
  /// Non-overlapping edits in file positions. They do not modify CHECK lines.
  std::vector<TextEdit> Edits;
  /// The reason why Edits is empty although the clean-up has candidates.
  std::string BlockingReason;
  /// Whether LLVM did not provide the facts that the plan needs.
  bool IsIncomplete = false;

  bool hasEdits() const { return !Edits.empty(); }
};

/// Drops the keys whose values equal LLVM's default or inferred values.
CleanUpPlan dropDefaultKeys(const Section &Function,
                            const KeyDefaults &Defaults);

/// Moves the classes of `registers:` to the registers' definitions.
CleanUpPlan inlineRegisters(const Section &Function);

/// Numbers registers in order of first occurrence, and blocks in layout order.
CleanUpPlan renumberRegistersAndBlocks(const Section &Function);

/// Sets each block's live-ins to those in \p Facts, if \p Function tracks
/// liveness.
CleanUpPlan recomputeLiveIns(const Section &Function,
                             const FunctionFacts &Facts, StringRef LineBreak);
bool tracksLiveness(const Document &Function);

/// Drops the IR section and the references to it, and keeps its comments. This
/// reads every function; getReasonToKeepIR() is a cheaper applicability check.
CleanUpPlan dropIR(const SourceFile &File);

/// Appends the edits that erase the names of IR values and IR blocks from \p
/// Function.
void eraseIRReferences(const Section &Function, std::vector<TextEdit> &Edits);

/// Returns an empty string if nothing in \p File depends on its IR section. \p
/// File must have an IR section.
std::string getReasonToKeepIR(const SourceFile &File);

/// Returns the reason why no clean-up may modify \p File, if it tests the MIR
/// syntax itself. Otherwise returns an empty string.
std::string getReasonToSkipCleanUps(const SourceFile &File);

} // namespace mirls
