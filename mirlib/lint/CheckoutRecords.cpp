#include "mirlib/lint/CheckoutRecords.h"
#include "mirlib/query/Checkout.h"
#include "mirlib/query/TargetInfo.h"

namespace mirls {

std::shared_ptr<const TableGenRecords>
getCheckoutRecords(const RunContext &Run) {
  if (!hasExternalLlc(Run.Ctx))
    return nullptr;
  const AnalysisContext Ctx = Run.createAnalysisContext();
  return getTableGenFacts(TargetInfo(Run.File, Ctx).findTableGenTarget(), Ctx)
      .Records;
}

} // namespace mirls
