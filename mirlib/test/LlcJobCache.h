#pragma once

#include "mirlib/backend/Backend.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/support/CacheKey.h"
#include <map>
#include <mutex>

namespace mirls {

/// Runs each llc job of one test once, even if the comments of its IR, and so
/// its CHECK lines, have changed in between. Thread-safe.
class LlcJobCache {
public:
  explicit LlcJobCache(Backend &LLVM) : LLVM(LLVM) {}

  LlcResult runLlcJob(const LlcJob &Job);

private:
  Backend &LLVM;
  std::mutex Mutex;
  std::map<CacheKey, LlcResult> Results;
};

} // namespace mirls
