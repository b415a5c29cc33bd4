// The steps that the updates of MIR checks and of assembly checks share.
#pragma once

#include "mirlib/test/RewriteValidator.h"
#include <expected>

namespace mirls {

inline constexpr llvm::StringLiteral NoCheckedRunLineMessage =
    "no RUN line has the form 'llc %s | FileCheck %s'";

/// Whether the RUN line of \p Check is one pipeline that ends with `llc |
/// FileCheck %s`.
bool isLlcPipedToFileCheck(const TestScript &Script,
                           const FileCheckCommand &Check);

/// Whether \p Flags make llc print MIR instead of assembly.
bool printsMIR(const LlcFlags &Flags);

/// Returns the input of the FileCheck command of \p Line, or the failure that
/// prevented the command from running.
std::expected<const MatchedInput *, TestFailure>
findFileCheckInput(const ValidationRun &Run, const RunLine &Line);

/// Checks generated while llc ignores a requested feature would describe
/// another subtarget. Returns such a warning in \p Log for the RUN line of \p
/// Check. A feature that only the IR names is tolerated unless it may be why
/// the existing checks fail.
std::optional<TestFailure> findIgnoredSubtarget(const SourceFile::Ptr &File,
                                                const FileCheckCommand &Check,
                                                const ExecutionLog &Log,
                                                RewriteValidator &Validator);

/// Returns the first failure of each RUN line, if it is FileCheck's. Others,
/// such as those of RUN lines that require assertions, do not depend on the
/// checks.
std::vector<TestFailure> getFileCheckFailures(const SourceFile::Ptr &File,
                                              RewriteValidator &Validator);

/// Converts \p Err to the reason for not updating \p File. \p NewFailures are
/// the failures with the new checks.
TestFailure createValidationFailure(const SourceFile &File,
                                    const ValidationError &Err,
                                    ArrayRef<TestFailure> NewFailures);

} // namespace mirls
