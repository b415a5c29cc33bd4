// Replacements that remove an error from a document and preserve the line and
// column of every other token.
#pragma once

#include "mirlib/source/Document.h"

namespace mirls {

struct Patch {
  /// A slice of the document.
  StringRef RemovedText;
  /// Must not contain a newline.
  std::string Replacement;
};

/// Returns a copy of \p Doc with \p Patches applied. A patch that overlaps an
/// earlier one is skipped.
std::shared_ptr<const Document> applyPatches(const Document &Doc,
                                             std::vector<Patch> Patches);

/// Returns a patch that replaces \p I with an IMPLICIT_DEF or a KILL, which
/// parse in any context. If \p KeepDefs is true, the defs before the `=` are
/// preserved.
Patch createImplicitDefPatch(const Instruction &I, bool KeepDefs);

/// Returns a patch that removes the smallest part of \p Function that contains
/// \p Cursor, or std::nullopt if that part is required. If \p IsRetry is true,
/// the patch removes a larger part.
std::optional<Patch> createFunctionPatch(const Document &Function,
                                         const char *Cursor, bool IsRetry);

/// Returns a patch that empties the function body, or removes the top-level
/// entity, that contains \p Cursor.
std::optional<Patch> createIRPatch(const Document &IR, const char *Cursor,
                                   bool IsRetry);

} // namespace mirls
