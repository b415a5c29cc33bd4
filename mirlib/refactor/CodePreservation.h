// The precondition that simplify adds to RewriteValidator's policy: a clean-up
// must not change the generated code.
#pragma once

#include "mirlib/test/RewriteValidator.h"

namespace mirls {

/// Compares the output of each llc command for \p OldFile and \p NewFile,
/// ignoring names. \p Validator runs the commands and caches the results.
std::vector<ValidationError> findCodeChanges(const SourceFile::Ptr &OldFile,
                                             const SourceFile::Ptr &NewFile,
                                             bool CompareLiveIns,
                                             RewriteValidator &Validator);

} // namespace mirls
