// Workspace-wide searches. A workspace may have thousands of files, so they are
// filtered by a text search before parsing, and nothing is cached.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

struct Workspace {
  std::vector<std::string> Directories;
  /// The files that are open in the editor, inside or outside Directories. They
  /// override the on-disk files with the same paths.
  std::vector<SourceFile::Ptr> OpenFiles;
};

/// A single-line range in a workspace file.
struct WorkspaceSearchResult {
  std::string Path;
  Range Loc;
  /// The text of the line up to the end of Loc, used to convert columns.
  std::string LinePrefix;
  /// The name of the enclosing machine function, if any.
  std::string FunctionName;
};

/// Returns the machine functions whose names match \p Query, with the best
/// match first.
std::vector<WorkspaceSearchResult>
findFunctions(const Workspace &WS, StringRef Query, const AnalysisContext &Ctx);

/// Returns the instructions with \p Opcode in all files except \p ExcludedFile,
/// sorted by path. After MaxUseCount results, each further file contributes
/// only its first use.
std::vector<WorkspaceSearchResult>
findOpcodeUses(const Workspace &WS, StringRef Opcode,
               const SourceFile &ExcludedFile, const AnalysisContext &Ctx);

/// Returns the files under \p Directory whose names end in \p Extension. Skips
/// hidden and unreadable entries, and does not follow symbolic links to
/// directories.
std::vector<std::string> listFilesRecursively(StringRef Directory,
                                              StringRef Extension,
                                              const AnalysisContext &Ctx);

} // namespace mirls
