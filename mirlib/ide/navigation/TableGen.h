// Finds the TableGen record of a name in MIR or on a RUN line.
#pragma once

#include "mirlib/ide/navigation/Workspace.h"

namespace mirls {

/// A name that a target's .td files may define.
struct TableGenName {
  /// The kinds that it can have, in the order in which LLVM looks it up.
  std::vector<NameKind> Kinds;
  std::string Name;
  /// The RUN line that contains the name, if any.
  std::optional<unsigned> RunLineNumber;
};

/// Returns the opcode, register class, register bank, sub-register index, CPU
/// or feature at \p Pos. Runs no backend job.
std::optional<TableGenName> findTableGenNameAt(const SourceFile &File,
                                               Position Pos);

/// Returns each `defm` that instantiates \p Name, from the outermost to the
/// innermost, and then its `def`. Fails if there is no result and the .td files
/// have an error.
llvm::Expected<std::vector<WorkspaceSearchResult>>
findTableGenDefs(const Workspace &WS, const SourceFile &File,
                 const TableGenName &Name, const AnalysisContext &Ctx);

} // namespace mirls
