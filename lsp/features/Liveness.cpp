// The request that switches the liveness hints on for one function.

#include "lsp/features/Features.h"
#include "lsp/features/Parameters.h"

namespace mirls::lsp {

static Result handleToggleLiveness(Server &S, const Request &R) {
  if (llvm::Error Err = refuseLog(*R.File))
    return Err;
  llvm::Expected<FunctionHandle> Function = findRequestedFunction(R);
  if (!Function)
    return Function.takeError();
  if (!R.File->findFunction(Function->Name))
    return llvm::createStringError(
        "liveness requires a machine function, but " + Function->Name +
        "() is IR");
  json::Object Response = describeFunctionHandle(R, *Function);
  Response["enabled"] = S.getDocuments().toggleLiveness(R.Uri, Function->Name);
  return Response;
}

void registerLiveness(Server &S) {
  S.addSyncHandler("mirls/toggleLiveness",
                   std::bind_front(handleToggleLiveness, std::ref(S)));
}

} // namespace mirls::lsp
