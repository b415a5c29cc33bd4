#include "mirlib/support/ResultCache.h"

namespace mirls {

/// The limit suffices for a test with dozens of RUN lines. When it is reached,
/// the oldest entry is evicted.
constexpr ptrdiff_t MaxEntriesPerType = 48;

std::shared_ptr<const void> ResultCache::lookup(const void *Type,
                                                CacheKey Key) const {
  std::lock_guard Lock(Mutex);
  for (const Entry &E : llvm::reverse(Entries))
    if (E.Type == Type && E.Key == Key)
      return E.Value;
  return nullptr;
}

void ResultCache::insert(const void *Type, CacheKey Key,
                         std::shared_ptr<const void> Value) const {
  std::lock_guard Lock(Mutex);
  auto HasSameType = [&](const Entry &E) { return E.Type == Type; };
  llvm::erase_if(
      Entries, [&](const Entry &E) { return HasSameType(E) && E.Key == Key; });
  if (llvm::count_if(Entries, HasSameType) >= MaxEntriesPerType)
    Entries.erase(llvm::find_if(Entries, HasSameType));
  Entries.push_back({Type, Key, std::move(Value)});
}

} // namespace mirls
