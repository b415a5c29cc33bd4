// Converts the errors of llc and FileCheck to TestFailures with a source range
// in the test.
#pragma once

#include "mirlib/backend/FileCheck.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/source/SourceFile.h"
#include "mirlib/test/TestResult.h"

namespace mirls {

/// Returns a message such as "llc failed: LLVM crashed (segmentation fault)
/// while running pass ...".
std::string formatJobFailure(StringRef Program, const JobFailure &Failure);

/// \p Result must be the result of a failed llc job.
TestFailure explainLlcFailure(const SourceFile &File, const LlcCommand &Llc,
                              const LlcJob &Job, const LlcResult &Result);

std::vector<TestFailure>
explainFileCheckErrors(const SourceFile &File, const FileCheckCommand &Check,
                       StringRef Input, ArrayRef<FileCheckError> Errors);

} // namespace mirls
