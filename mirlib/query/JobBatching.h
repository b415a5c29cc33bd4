// Batching of functions into backend jobs, and retries after a job fails.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include <limits>

namespace mirls {

template <typename T> struct BatchPolicy {
  /// A batch ends with the item at which its total weight reaches this.
  size_t WeightLimit = 1;
  /// If null, each item has weight 1.
  llvm::function_ref<size_t(const T &)> GetWeight;
  /// Whether an item may join the batch that starts with another. If null, any
  /// may.
  llvm::function_ref<bool(const T &, const T &)> AreCompatible;
};

/// Splits \p Items into non-empty contiguous batches, in order.
template <typename T>
std::vector<ArrayRef<T>> splitIntoBatches(ArrayRef<T> Items,
                                          const BatchPolicy<T> &Policy) {
  std::vector<ArrayRef<T>> Batches;
  while (!Items.empty()) {
    size_t Count = 0;
    size_t Weight = 0;
    do {
      Weight += Policy.GetWeight ? Policy.GetWeight(Items[Count]) : 1;
      ++Count;
    } while (Count < Items.size() && Weight < Policy.WeightLimit &&
             (!Policy.AreCompatible ||
              Policy.AreCompatible(Items.front(), Items[Count])));
    Batches.push_back(Items.take_front(Count));
    Items = Items.drop_front(Count);
  }
  return Batches;
}

/// Calls \p RunBatch in parallel on each batch of \p Items, which is a slice of
/// \p Items, and returns when all calls have returned.
template <typename T, typename Callback>
void forEachBatch(const AnalysisContext &Context, ArrayRef<T> Items,
                  const BatchPolicy<T> &Policy, Callback RunBatch) {
  const std::vector<ArrayRef<T>> Batches = splitIntoBatches(Items, Policy);
  Context.parallelFor(Batches.size(), [&](size_t I) { RunBatch(Batches[I]); });
}

struct JobProgress {
  /// The length of the prefix of the submitted items that needs no further job.
  size_t FinishedCount = 0;
  /// The maximum item count of the next job. At least 1, and less than the
  /// submitted count if FinishedCount is 0.
  size_t NextJobSize = std::numeric_limits<size_t>::max();
};

/// Submits \p Batch to \p RunJob, which returns a JobProgress, then drops the
/// finished prefix and resubmits the rest until every item is finished. Each
/// job receives a non-empty slice of \p Batch.
template <typename T, typename Callback>
void runWithRetries(ArrayRef<T> Batch, Callback RunJob) {
  for (size_t JobSize = Batch.size(); !Batch.empty();) {
    const ArrayRef<T> Submitted = Batch.take_front(JobSize);
    const JobProgress Progress = RunJob(Submitted);
    assert(Progress.NextJobSize > 0 &&
           (Progress.FinishedCount > 0 ||
            Progress.NextJobSize < Submitted.size()) &&
           "a job must finish an item or reduce NextJobSize");
    Batch = Batch.drop_front(Progress.FinishedCount);
    JobSize = Progress.NextJobSize;
  }
}

} // namespace mirls
