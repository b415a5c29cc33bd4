#include "lsp/RebuildWatcher.h"
#include <condition_variable>

namespace mirls::lsp {

static void pollBackendIdentity(const std::stop_token &StopToken,
                                const std::shared_ptr<Backend> &LLVM,
                                const std::function<void()> &OnChange) {
  constexpr std::chrono::milliseconds Interval(500);
  std::mutex Mutex;
  std::condition_variable_any StopCondition;
  std::unique_lock Lock(Mutex);
  for (uint64_t LastIdentity = LLVM->getIdentityHash();
       !StopCondition.wait_for(Lock, StopToken, Interval,
                               [&] { return StopToken.stop_requested(); });)
    if (const uint64_t Identity = LLVM->getIdentityHash();
        std::exchange(LastIdentity, Identity) != Identity)
      OnChange();
}

RebuildWatcher::RebuildWatcher(std::shared_ptr<Backend> LLVM,
                               std::function<void()> OnChange)
    : Thread(pollBackendIdentity, std::move(LLVM), std::move(OnChange)) {}

} // namespace mirls::lsp
