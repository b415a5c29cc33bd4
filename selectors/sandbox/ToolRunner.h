// Runs a ToolJob as a confined program, in a temporary directory.
#pragma once

#include "mirlib/backend/Tool.h"
#include "selectors/sandbox/ConfinedProgram.h"

namespace mirls {

using ToolLauncher = llvm::function_ref<llvm::Expected<ProgramResult>(
    const ProgramInvocation &)>;

/// Looks for LLVM's programs in the directory of \p LlcPath, and runs them
/// with \p Launch.
ToolResult runConfinedTool(const ToolJob &Job, StringRef LlcPath,
                           ToolLauncher Launch = runConfinedProgram);

} // namespace mirls
