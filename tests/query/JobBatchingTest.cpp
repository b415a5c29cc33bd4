#include "mirlib/query/JobBatching.h"
#include "tests/support/Catch.h"
#include "llvm/Support/ThreadPool.h"

using namespace mirls;

using Batches = std::vector<std::vector<int>>;

static Batches splitItems(ArrayRef<int> Items, const BatchPolicy<int> &Policy) {
  const std::vector<ArrayRef<int>> Slices = splitIntoBatches(Items, Policy);
  return {Slices.begin(), Slices.end()};
}

TEST_CASE("a batch ends when its weight reaches the limit") {
  auto GetWeight = [](int Item) { return size_t(Item); };
  CHECK(splitItems({}, {2}).empty());
  CHECK(splitItems({1, 2, 3, 4, 5}, {2}) == Batches{{1, 2}, {3, 4}, {5}});
  CHECK(splitItems({9, 1, 4, 0, 3, 3, 1}, {5, GetWeight}) ==
        Batches{{9}, {1, 4}, {0, 3, 3}, {1}});
}

TEST_CASE("a batch ends before an incompatible item") {
  auto HaveSameParity = [](int A, int B) { return A % 2 == B % 2; };
  CHECK(splitItems({1, 3, 2, 5},
                   {.WeightLimit = 10, .AreCompatible = HaveSameParity}) ==
        Batches{{1, 3}, {2}, {5}});
}

TEST_CASE("parallel batches process each item once") {
  llvm::DefaultThreadPool Threads(llvm::hardware_concurrency(2));
  const std::vector<int> Items = {0, 1, 2, 3, 4};
  std::vector<int> CallCounts(Items.size());
  forEachBatch<int>({.Threads = &Threads}, Items, {2},
                    [&](ArrayRef<int> Batch) {
                      for (int Item : Batch)
                        ++CallCounts[Item];
                    });
  CHECK(CallCounts == std::vector<int>(Items.size(), 1));
}

TEST_CASE("the items after the finished prefix are resubmitted") {
  constexpr int FailingItem = 3;
  Batches Jobs;
  runWithRetries<int>(
      {1, 2, 3, 4, 5, 6}, [&](ArrayRef<int> Submitted) -> JobProgress {
        Jobs.push_back(Submitted.vec());
        const size_t FinishedCount =
            llvm::find(Submitted, FailingItem) - Submitted.begin();
        if (FinishedCount > 0)
          return {FinishedCount};
        if (Submitted.size() == 1)
          return {1};
        return {0, Submitted.size() / 2};
      });
  CHECK(Jobs ==
        Batches{{1, 2, 3, 4, 5, 6}, {3, 4, 5, 6}, {3, 4}, {3}, {4, 5, 6}});
}
