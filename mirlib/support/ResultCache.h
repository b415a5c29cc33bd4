#pragma once

#include "mirlib/support/CacheKey.h"
#include <memory>
#include <mutex>
#include <vector>

namespace mirls {

/// Caches results derived from the owning object, and is destroyed with that
/// object. An entry is keyed by its type and by a hash of its other inputs.
/// Thread-safe.
class ResultCache {
public:
  template <typename T> std::shared_ptr<const T> find(CacheKey Key) const {
    return std::static_pointer_cast<const T>(lookup(&TypeTag<T>, Key));
  }

  template <typename T>
  std::shared_ptr<const T> store(CacheKey Key, T Value) const {
    auto SharedValue = std::make_shared<const T>(std::move(Value));
    insert(&TypeTag<T>, Key, SharedValue);
    return SharedValue;
  }

  /// If two threads miss concurrently, both call \p ComputeValue; neither
  /// blocks.
  template <typename T, typename ComputeFn>
  std::shared_ptr<const T> getOrCompute(CacheKey Key,
                                        ComputeFn &&ComputeValue) const {
    if (auto Cached = find<T>(Key))
      return Cached;
    return store<T>(Key, ComputeValue());
  }

private:
  template <typename T> static inline char TypeTag = 0;

  struct Entry {
    const void *Type;
    CacheKey Key;
    std::shared_ptr<const void> Value;
  };

  std::shared_ptr<const void> lookup(const void *Type, CacheKey Key) const;
  void insert(const void *Type, CacheKey Key,
              std::shared_ptr<const void> Value) const;

  mutable std::mutex Mutex;
  mutable std::vector<Entry> Entries;
};

} // namespace mirls
