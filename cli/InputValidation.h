// Uses lint rules to reject input that no command can process.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

/// Fails if \p File is not MIR or IR in UTF-8; the error names the detected
/// format.
llvm::Error validateFileFormat(const SourceFile &File,
                               const AnalysisContext &Ctx);

/// Fails if \p Triple lacks the CPU or a feature that the command line
/// specifies. LLVM would ignore it and continue.
llvm::Error validateSubtarget(StringRef Triple, const AnalysisContext &Ctx);

} // namespace mirls
