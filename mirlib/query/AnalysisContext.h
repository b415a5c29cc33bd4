#pragma once

#include "mirlib/backend/Backend.h"
#include "mirlib/source/Configuration.h"
#include <atomic>

namespace llvm {
class ThreadPoolInterface;
} // namespace llvm

namespace mirls {

/// The backend, overrides and threads that a feature needs to query LLVM. It is
/// cheap to copy.
struct AnalysisContext {
  std::shared_ptr<Backend> LLVM;
  Overrides UserOverrides;
  /// If null, all work runs on the calling thread.
  llvm::ThreadPoolInterface *Threads = nullptr;
  /// Set when the request is cancelled. The result may then be incomplete and
  /// must not be cached.
  std::shared_ptr<std::atomic<bool>> CancelFlag;
  /// If false, the embedded tables serve until another request has parsed the
  /// checkout's .td files.
  bool WaitsForTableGen = true;

  bool isCancelled() const { return CancelFlag && CancelFlag->load(); }

  /// Calls \p Callback for each index in [0, NumIterations), on this thread and
  /// on idle pool threads. Returns when all calls have completed.
  void parallelFor(size_t NumIterations,
                   llvm::function_ref<void(size_t)> Callback) const;
};

} // namespace mirls
