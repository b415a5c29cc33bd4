// The line of a hover that names the C++ functions that built an instruction.
#pragma once

#include "mirlib/support/Markup.h"
#include "mirlib/trace/Tracer.h"

namespace mirls {

/// Returns a paragraph such as "built by `expandMOVImm`
/// (AArch64ExpandPseudoInsts.cpp:220)" for the code of \p Source in \p
/// Expansions, or nothing if no recorded stack names a builder. A file name
/// links to the source, if that is found.
Markup describeBuilders(const SourceFile &File, ArrayRef<Expansion> Expansions,
                        Origin Source, const AnalysisContext &Ctx,
                        ArrayRef<std::string> WorkspaceDirectories);

} // namespace mirls
