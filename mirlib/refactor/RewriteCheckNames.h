// Updates CHECK lines after names change. They match LLVM's output, often
// through captures, so only running the test shows which lines are affected.
#pragma once

#include "mirlib/refactor/PrintedNames.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

/// \p OldRun is a run of \p OldFile, and \p NewRun is a run of its edited
/// version. The edits apply to \p TargetFile, which is either version, and are
/// not yet validated.
std::vector<TextEdit> rewriteCheckNames(const SourceFile &OldFile,
                                        const ExecutionLog &OldRun,
                                        const ExecutionLog &NewRun,
                                        const PrintedNames &Names,
                                        const SourceFile &TargetFile);

} // namespace mirls
