// Errors that llc reports on a whole file but not on an Excerpt of it. An
// Excerpt omits the documents that hold only comments, drops byte order marks,
// and ends with a line break.
#pragma once

#include "mirlib/verify/FileVerifier.h"

namespace mirls {

struct VerificationContext;

inline constexpr llvm::StringLiteral InvalidCharacterMessage =
    "YAML does not allow this character";
inline constexpr llvm::StringLiteral UnterminatedMarkerMessage =
    "the document marker at the end of the file has no line break";

/// The first character of \p Text that YAML does not allow, even in a comment,
/// or its first byte that is not UTF-8. Empty if there is neither.
StringRef findInvalidCharacter(StringRef Text);

/// Returns the YAML stream errors in the document \p S of \p File.
std::vector<LlvmError>
findYamlStreamErrors(const VerificationContext &VerifyCtx, const Section &S);

} // namespace mirls
