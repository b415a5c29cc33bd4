// Locates the errors that a log of llc's contains. No backend is needed.
#pragma once

#include "mirlib/verify/FileVerifier.h"

namespace mirls {

/// Returns the verifier's reports and LLVM's fatal errors in \p Doc, a document
/// of a log. A report is located on its operand, instruction or block in the
/// dump, or on its own line if the dump does not have them.
std::vector<LlvmError> findLogErrors(const Document &Doc);

} // namespace mirls
