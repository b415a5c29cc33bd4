#pragma once

#include "mirlib/backend/Backend.h"
#include "mirlib/support/ResultCache.h"

namespace mirls {

/// A view of the process-wide cache of results that depend on a backend but on
/// no document. Thread-safe.
///
/// Each key is combined with the backend's identity at construction. Construct
/// the view before running the job, so that a result from an llc that is
/// rebuilt meanwhile is not stored under the new identity.
class BackendCache {
public:
  explicit BackendCache(Backend &LLVM) : Identity(LLVM.getIdentityHash()) {}

  template <typename T> std::shared_ptr<const T> find(CacheKey Key) const {
    return getStorage().find<T>(CacheKey(Identity, Key));
  }

  template <typename T>
  std::shared_ptr<const T> store(CacheKey Key, T Value) const {
    return getStorage().store(CacheKey(Identity, Key), std::move(Value));
  }

  template <typename T, typename Compute>
  std::shared_ptr<const T> get(CacheKey Key, Compute ComputeValue) const {
    return getStorage().getOrCompute<T>(CacheKey(Identity, Key), ComputeValue);
  }

private:
  static const ResultCache &getStorage() {
    static const ResultCache Storage;
    return Storage;
  }

  uint64_t Identity;
};

} // namespace mirls
