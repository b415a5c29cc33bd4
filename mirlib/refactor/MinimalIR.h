// Extracts the IR that some functions need, for a new test.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// Returns the part of \p IR, the IR of \p File, that the functions \p Names
/// refer to. Other functions become declarations. Omits the source filename and
/// the target lines, which a RUN line replaces.
std::string extractMinimalIR(const SourceFile &File, const Document &IR,
                             ArrayRef<std::string> Names);

/// Returns the YAML document that holds \p IR, or an empty string if \p IR is
/// blank.
std::string formatIRSection(StringRef IR);

/// Returns \p Text without trailing whitespace, repeated blank lines, and the
/// comments that LLVM's IR printer adds.
std::string removePrinterArtifacts(StringRef Text);

} // namespace mirls
