// Renames a register, block, stack slot or IR name so that a passing test still
// passes.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Returns the range that a rename at \p Pos replaces, or std::nullopt if there
/// is no name. Fails if the name is not user-defined.
llvm::Expected<std::optional<Range>> prepareRename(const SourceFile &File,
                                                   Position Pos);

/// Returns the edits, sorted by position. Reruns the test if a CHECK line may
/// depend on the name. Fails if \p NewName is invalid or already in use, or if
/// the test would fail or be weakened.
llvm::Expected<std::vector<TextEdit>>
computeRenameEdits(const SourceFile &File, Position Pos, StringRef NewName,
                   const AnalysisContext &Ctx);

} // namespace mirls
