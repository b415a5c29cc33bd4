#pragma once

#include "mirlib/test/UpdateChecks.h"
#include "mirlib/test/UpdateOptions.h"

namespace mirls {

/// Implements updateChecks() for CheckFormat::Assembly. Each llc command runs
/// once, although the test is run before and after the update.
llvm::Expected<CheckUpdate> updateAssemblyChecks(const SourceFile &File,
                                                 const UpdateOptions &Options,
                                                 const AnalysisContext &Ctx);

} // namespace mirls
