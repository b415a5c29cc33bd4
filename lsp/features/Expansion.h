// The parameters and the response fields of the requests that trace a function.
#pragma once

#include "lsp/Request.h"
#include "mirlib/ide/FunctionView.h"

namespace mirls::lsp {

/// The parsed `position`, `stage` and `selector`.
struct ExpansionParams {
  FunctionHandle Function;
  Configuration Config;
  TraceRequest TraceReq;
};

llvm::Expected<ExpansionParams> parseExpansionParams(const Request &R);

json::Array convertLinesToJson(ArrayRef<ViewLine> Lines);

/// Returns the fields that identify the function, and `error` if its trace
/// failed.
json::Object createBaseResponse(const Request &R, const ExpansionParams &Params,
                                const Expansion &Exp);

} // namespace mirls::lsp
