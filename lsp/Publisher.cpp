#include "lsp/Publisher.h"
#include "mirlib/ide/LocateLlcFailures.h"
#include "mirlib/ide/WarmUp.h"
#include "mirlib/test/TestDiagnostics.h"

namespace mirls::lsp {

/// For a file with more lines, LLVM's errors are published before the lint
/// rules run, and the test, which processes the whole module, runs only on
/// request.
constexpr uint32_t LargeFileLines = 50000;
/// For a file with more lines, the rules that keep a listing after every pass
/// run only if the settings select them.
constexpr uint32_t MaxPassRuleLines = 2000;

json::Value toJson(const Snapshot &Snap, const Diagnostic &Diag) {
  return json::Object{{"range", Snap.toJson(Diag.Loc)},
                      {"severity", static_cast<int>(Diag.Level) + 1},
                      {"code", Diag.Rule},
                      {"source", "mirls"},
                      {"message", toJsonString(Diag.Message)}};
}

Publisher::Publisher(Connection &Editor)
    : Editor(Editor), LintThreads(llvm::ThreadPoolStrategy{4}),
      TestThreads(llvm::ThreadPoolStrategy{1}) {}

Publisher::~Publisher() {
  stop();
  LintThreads.wait();
  TestThreads.wait();
}

void Publisher::enqueueTask(const std::shared_ptr<DocumentState> &Document,
                            CoalescingQueue &Queue, TaskHandler Handler,
                            Task NewTask) {
  std::lock_guard Lock(Mutex);
  Queue.PendingTask = std::move(NewTask);
  if (std::exchange(Queue.IsBusy, true))
    return;
  (&Queue == &Document->LintQueue ? LintThreads : TestThreads)
      .async([this, Document, &Queue, Handler] {
        for (;;) {
          std::unique_lock Lock(Mutex);
          std::optional<Task> CurrentTask =
              std::exchange(Queue.PendingTask, std::nullopt);
          Queue.IsBusy = CurrentTask.has_value();
          if (!CurrentTask)
            return;
          Lock.unlock();
          if (CurrentTask->Snap.Ctx.isCancelled())
            continue;
          if (std::optional<std::string> Message = catchException(
                  "the diagnostics of " + CurrentTask->Snap.Uri,
                  [&] { (this->*Handler)(Document, *CurrentTask); }))
            publishDiagnostics(
                {CurrentTask->Snap,
                 {{{}, Severity::Error, "not-checked", *Message}}});
        }
      });
}

void Publisher::updateDocument(Snapshot Snap) {
  Snap.Ctx.CancelFlag = std::make_shared<std::atomic<bool>>(false);
  std::unique_lock Lock(Mutex);
  std::shared_ptr<DocumentState> &Entry = Documents[Snap.Uri];
  if (Entry)
    *Entry->LatestCancelFlag = true;
  else
    Entry = std::make_shared<DocumentState>();
  Entry->LatestCancelFlag = Snap.Ctx.CancelFlag;
  const std::shared_ptr<DocumentState> Document = Entry;
  Lock.unlock();
  enqueueTask(Document, Document->LintQueue, &Publisher::lintVersion,
              {std::move(Snap), {}});
}

void Publisher::closeDocument(const std::string &Uri) {
  std::lock_guard Lock(Mutex);
  if (auto Entry = Documents.extract(Uri))
    *Entry.mapped()->LatestCancelFlag = true;
  Editor.sendNotification(
      "textDocument/publishDiagnostics",
      json::Object{{"uri", Uri}, {"diagnostics", json::Array()}});
}

void Publisher::stop() {
  std::lock_guard Lock(Mutex);
  for (auto &[Uri, Document] : Documents)
    *Document->LatestCancelFlag = true;
}

void Publisher::publishDiagnostics(const Task &CompletedTask) {
  const Snapshot &Snap = CompletedTask.Snap;
  json::Object Params{
      {"uri", Snap.Uri},
      {"version", Snap.Version},
      {"diagnostics", toJsonArray(CompletedTask.Diags, [&](auto &Diag) {
         return toJson(Snap, Diag);
       })}};
  // Holds the lock so that nothing is published after closeDocument() clears
  // the diagnostics.
  std::lock_guard Lock(Mutex);
  if (!Snap.Ctx.isCancelled())
    Editor.sendNotification("textDocument/publishDiagnostics",
                            std::move(Params));
}

static std::vector<Diagnostic>
computeLintDiagnostics(const Snapshot &Snap, const LintOptions &Rules) {
  llvm::Expected<std::vector<Diagnostic>> Diags =
      runLinter(*Snap.File, Snap.Ctx, Rules);
  if (Diags)
    return std::move(*Diags);
  return {{{}, Severity::Error, "not-checked", toString(Diags.takeError())}};
}

void Publisher::lintVersion(const std::shared_ptr<DocumentState> &Document,
                            Task CurrentTask) {
  const Snapshot &Snap = CurrentTask.Snap;
  const bool IsLarge = Snap.File->getEndPosition().Line > LargeFileLines;
  if (IsLarge && !Document->IsCacheWarm) {
    LintOptions ErrorRules = Snap.Options->Lint;
    llvm::append_values(ErrorRules.IgnoredRules, "suspect", "test", "style");
    publishDiagnostics({Snap, computeLintDiagnostics(Snap, ErrorRules)});
  }
  CurrentTask.Diags = computeLintDiagnostics(Snap, Snap.Options->Lint);
  publishDiagnostics(CurrentTask);
  if (!Snap.Ctx.isCancelled() && !std::exchange(Document->IsCacheWarm, true))
    TestThreads.async([Snap] { warmUpBackend(*Snap.File, Snap.Ctx); });
  if (Snap.Options->ShouldRunTests && !IsLarge &&
      llvm::none_of(CurrentTask.Diags, [](const Diagnostic &Diag) {
        return Diag.Level == Severity::Error;
      }))
    enqueueTask(Document, Document->TestQueue, &Publisher::testVersion,
                std::move(CurrentTask));
}

void Publisher::testVersion(const std::shared_ptr<DocumentState> &,
                            Task CurrentTask) {
  std::vector<Diagnostic> Failures = computeTestDiagnostics(
      *CurrentTask.Snap.File, CurrentTask.Snap.Ctx, locateLlcFailures);
  // A pass that fails the test is already reported with the test's failure.
  const bool HasLlcFailure = llvm::any_of(Failures, [](const Diagnostic &Diag) {
    return Diag.Rule == FailingTestRule;
  });
  if (!Failures.empty()) {
    llvm::append_range(CurrentTask.Diags, Failures);
    publishDiagnostics(CurrentTask);
  }
  if (HasLlcFailure || CurrentTask.Snap.Ctx.isCancelled() ||
      CurrentTask.Snap.File->getEndPosition().Line > MaxPassRuleLines)
    return;
  LintOptions Rules = CurrentTask.Snap.Options->Lint;
  Rules.RunPasses = true;
  std::vector<Diagnostic> Diags =
      computeLintDiagnostics(CurrentTask.Snap, Rules);
  if (Diags.size() + Failures.size() == CurrentTask.Diags.size())
    return;
  CurrentTask.Diags = std::move(Diags);
  llvm::append_range(CurrentTask.Diags, Failures);
  publishDiagnostics(CurrentTask);
}

} // namespace mirls::lsp
