// The parameters and the result fields that several mirls/* requests share.
#pragma once

#include "lsp/Request.h"
#include "mirlib/refactor/GeneratedTest.h"
#include "mirlib/source/FunctionHandle.h"

namespace mirls::lsp {

/// Returns the function that `function` names, in its IR form if `isIR` is set.
/// Without a name, returns the function at or nearest to `position`.
llvm::Expected<FunctionHandle> findRequestedFunction(const Request &R);

/// Returns the function's `function`, `isIR` and `range` fields.
json::Object describeFunctionHandle(const Request &R,
                                    const FunctionHandle &Function);

/// Returns `text`, `language`, `notes` and a `fileName` that is made from \p
/// Stem.
json::Object convertGeneratedTest(const GeneratedTest &Test, std::string Stem);

/// Returns the diagnostics of a code action request that come from \p Rules.
json::Array getContextDiagnostics(const Request &R, ArrayRef<StringRef> Rules);

/// Returns the `run` parameter, without checking that the file has that RUN
/// line.
std::optional<unsigned> getRequestedRun(const Request &R);

} // namespace mirls::lsp
