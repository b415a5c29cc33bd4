#include "mirlib/backend/Load.h"

namespace mirls {

size_t LoadJob::countParsedFunctions(ArrayRef<ParserError> Errors) const {
  if (Errors.empty())
    return Functions.size();
  size_t NumStarted = llvm::count_if(Functions, [&](const Function &F) {
    return Errors.front().Line && F.FirstLine <= *Errors.front().Line;
  });
  return NumStarted - (NumStarted > 0);
}

} // namespace mirls
