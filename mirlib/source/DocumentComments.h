// Finds the FileCheck directives and the unterminated comments of a document.
#pragma once

#include "mirlib/lit/CheckDirective.h"
#include "mirlib/source/Document.h"

namespace mirls {

using CheckDirectives = std::shared_ptr<const std::vector<CheckDirective>>;

/// Both cache their result in \p Doc.
CheckDirectives getCheckDirectives(const Document &Doc,
                                   const CheckPrefixes &Prefixes);
CheckDirectives getDirectiveLikeComments(const Document &Doc);

/// Returns the unterminated `/*` comments of \p Function. LLVM's lexer loops
/// forever on them, so they must not be sent to it.
SmallVector<StringRef, 1> findUnclosedComments(const Document &Function);

} // namespace mirls
