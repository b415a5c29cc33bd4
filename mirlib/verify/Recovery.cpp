#include "mirlib/verify/Recovery.h"

namespace mirls {

void BackendFailureState::recordFailure(const JobFailure &Cause) {
  std::lock_guard Lock(Mutex);
  if (!FirstFailure)
    FirstFailure = Cause;
}

std::optional<JobFailure> BackendFailureState::getFailure() const {
  std::lock_guard Lock(Mutex);
  return FirstFailure;
}

LoadResult VerificationContext::runLoadJob(const LoadJob &Job) const {
  LoadResult Result = Ctx.LLVM->runLoadJob(Job);
  if (Result.Failure && Result.Failure->Kind == JobFailure::Unavailable)
    FailureState.recordFailure(*Result.Failure);
  return Result;
}

} // namespace mirls
