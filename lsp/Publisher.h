// Publishes a document's diagnostics after each edit.
#pragma once

#include "lsp/Request.h"
#include "llvm/Support/ThreadPool.h"

namespace mirls::lsp {

json::Value toJson(const Snapshot &Snap, const Diagnostic &Diag);

/// Lints each version of a document that is still the latest when it is
/// dequeued, and then runs it as a test. There is no debounce delay: a document
/// has at most one lint and one test in progress, and a new version cancels
/// both. Thread-safe.
class Publisher {
public:
  explicit Publisher(Connection &Editor);
  ~Publisher();

  void updateDocument(Snapshot Snap);
  /// Clears the diagnostics of the document \p Uri.
  void closeDocument(const std::string &Uri);
  /// Cancels all tasks, so that no more diagnostics are published.
  void stop();

private:
  struct Task {
    Snapshot Snap;
    std::vector<Diagnostic> Diags;
  };
  /// Runs one task at a time, and keeps only the latest pending task.
  struct CoalescingQueue {
    bool IsBusy = false;
    std::optional<Task> PendingTask;
  };
  struct DocumentState {
    std::shared_ptr<std::atomic<bool>> LatestCancelFlag;
    CoalescingQueue LintQueue, TestQueue;
    /// Accessed only by the tasks of LintQueue.
    bool IsCacheWarm = false;
  };
  using TaskHandler =
      void (Publisher::*)(const std::shared_ptr<DocumentState> &, Task);

  void enqueueTask(const std::shared_ptr<DocumentState> &Document,
                   CoalescingQueue &Queue, TaskHandler Handler, Task NewTask);
  void lintVersion(const std::shared_ptr<DocumentState> &Document,
                   Task CurrentTask);
  void testVersion(const std::shared_ptr<DocumentState> &Document,
                   Task CurrentTask);
  void publishDiagnostics(const Task &CompletedTask);

  Connection &Editor;
  std::mutex Mutex;
  std::map<std::string, std::shared_ptr<DocumentState>> Documents;
  /// Separate pools, so that a slow test never delays another file's
  /// diagnostics.
  llvm::DefaultThreadPool LintThreads, TestThreads;
};

} // namespace mirls::lsp
