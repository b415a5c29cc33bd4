#pragma once

#include "mirlib/verify/FileVerifier.h"
#include "mirlib/verify/Patches.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

/// Records what the recovery patches removed, so that errors caused by the
/// patches are not reported.
struct CascadeFilter {
  llvm::DenseSet<uint32_t> PatchedLines;
  /// The spellings of the symbols whose definition, class or name was removed.
  llvm::StringSet<> AffectedSymbols;
  /// The label lines of the blocks in which a physical register's def or
  /// live-in may have been removed.
  llvm::DenseSet<uint32_t> AffectedBlockLines;
  /// The top-level keys from which an entry was removed.
  llvm::StringSet<> AffectedKeys;
  bool IsControlFlowPatched = false;
  bool IsBundlePatched = false;
  bool IsIRPatched = false;

  void recordPatch(const Document &Doc, const Patch &AppliedPatch);
  /// Records the block of the parser's \p Error if the error reports a missing
  /// implicit-def operand.
  void recordOmission(const Document &Doc, const LlvmError &Error);
  bool isCascadingError(const Document &Doc, const LlvmError &Error) const;
};

} // namespace mirls
