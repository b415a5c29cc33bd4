// Finds the LLVM source tree that a file or an llc belongs to, and reads a
// target's .td files from it.
#pragma once

#include "mirlib/backend/TableGen.h"
#include "mirlib/query/AnalysisContext.h"
#include "mirlib/support/CacheKey.h"
#include "mirlib/support/FileStatusSnapshot.h"
#include "llvm/Support/Error.h"

namespace mirls {

bool hasExternalLlc(const AnalysisContext &Ctx);

/// Returns the directory that contains `lib/Target`, or an empty string. Tries
/// the source directory of the llc in use, the ancestors of \p FilePath, and \p
/// WorkspaceDirectories, in that order.
std::string findCheckout(StringRef FilePath, const AnalysisContext &Ctx,
                         ArrayRef<std::string> WorkspaceDirectories = {});

/// Returns the path of the main .td file of a target, or an empty string. \p
/// BackendName is empty if the embedded LLVM does not have the target.
std::string findMainTableGenFile(StringRef Checkout, StringRef Triple,
                                 StringRef BackendName);

/// Returns a job with \p MainPath and the files that it includes, and adds each
/// path that it depends on to \p Snapshot. Reads only .td files below the
/// `lib/Target` and `include` directories of \p Checkout.
llvm::Expected<TableGenJob> readTableGenFiles(StringRef Checkout,
                                              StringRef MainPath,
                                              FileStatusSnapshot &Snapshot);

} // namespace mirls
