// Finds the token that an LLVM parser error refers to.
#pragma once

#include "mirlib/verify/FileVerifier.h"

namespace mirls {

/// Locates an error that LLVM reports at \p ReportedPos in \p Doc.
LlvmError locateParserError(const Document &Doc, Position ReportedPos,
                            StringRef Message);

/// Locates an error that has no position, using the names in \p Message.
LlvmError locateErrorByMessage(const Document &Doc, StringRef Message);

/// Creates an error at the function's name, or at the first content line of \p
/// Doc if it has no name.
LlvmError createErrorAtName(const Document &Doc, std::string Message);

/// Returns the first single-quoted name in \p Message.
StringRef findQuotedName(StringRef Message);

/// Sorts \p Errors in source order and removes duplicates.
void sortErrors(std::vector<LlvmError> &Errors);

} // namespace mirls
