// The requests that run a test and regenerate its CHECK lines.

#include "lsp/features/Features.h"
#include "lsp/features/Parameters.h"
#include "mirlib/ide/CheckComparison.h"
#include "mirlib/ide/LocateLlcFailures.h"
#include "mirlib/support/Diff.h"
#include "mirlib/test/TestDiagnostics.h"
#include "mirlib/test/TestRunner.h"
#include "mirlib/test/UpdateChecks.h"

namespace mirls::lsp {

constexpr llvm::StringLiteral QuickFixKind = "quickfix";
constexpr llvm::StringLiteral UpdateKind = "source.updateChecks";

static json::Value toJson(const Request &R, const TestFailure &Failure,
                          const ExecutionLog &Log) {
  json::Object Fields{{"range", R.toJson(Failure.Loc)},
                      {"message", toJsonString(Failure.Message)}};
  if (Failure.RunLineNumber)
    Fields["run"] = Failure.RunLineNumber;
  if (Failure.Expected)
    Fields["expected"] = toJsonString(*Failure.Expected);
  if (Failure.Actual)
    Fields["actual"] = toJsonString(*Failure.Actual);
  if (!Failure.Context.empty())
    Fields["context"] = toJsonString(Failure.Context);
  if (const std::optional<CheckComparison> Comparison =
          compareChecksWithOutput(*R.File, Failure, Log)) {
    Fields["checks"] = toJsonString(Comparison->Checks);
    Fields["functionOutput"] = toJsonString(Comparison->Output);
  }
  if (Failure.Llc)
    Fields["canReduce"] = true;
  return Fields;
}

/// Returns the output of each llc command, preceded by its RUN line.
static std::string formatLlcOutputs(const SourceFile &File,
                                    const ExecutionLog &TestOutput) {
  std::string Text;
  for (const LlcOutput &Llc : TestOutput.Outputs) {
    const bool IsBinary = StringRef(Llc.Output).contains('\0');
    Text +=
        "# RUN: " + File.getTestScript().RunLines[Llc.RunLineNumber - 1].Text +
        "\n" + Llc.Stderr + (IsBinary ? "# (an object file)\n" : Llc.Output);
  }
  return Text;
}

static Result handleRunTest(const Request &R) {
  AnalysisContext Ctx = R.Ctx;
  Ctx.UserOverrides.RunLineNumber = getRequestedRun(R);
  llvm::Expected<TestResult> TestRun = runTest(*R.File, Ctx);
  if (!TestRun)
    return TestRun.takeError();
  locateLlcFailures(*R.File, Ctx, *TestRun);
  json::Object Reply{
      {"verdict", getVerdictName(TestRun->Outcome)},
      {"failures", toJsonArray(TestRun->Failures,
                               [&](const TestFailure &Failure) {
                                 return toJson(R, Failure, TestRun->Log);
                               })},
      {"output", toJsonString(formatLlcOutputs(*R.File, TestRun->Log))}};
  if (!TestRun->Reason.empty())
    Reply["reason"] = toJsonString(TestRun->Reason);
  if (TestRun->Outcome == Verdict::Unsupported)
    Reply["unsupportedBy"] = TestRun->IsUnrunnable ? "mirls" : "lit";
  return Reply;
}

namespace {

struct CheckEdits {
  std::vector<TextEdit> Edits;
  std::vector<std::string> Notes;
  std::optional<std::string> ErrorMessage;
};

/// Caches the last result, because a client requests code actions on every
/// cursor movement.
class CheckEditsCache {
public:
  llvm::Expected<CheckEdits> getOrCompute(const Request &R);

private:
  std::mutex Mutex;
  std::weak_ptr<const SourceFile> File;
  uint64_t BackendIdentity = 0;
  CheckEdits CachedEdits;
};

} // namespace

static llvm::Expected<CheckEdits> computeCheckEdits(const Request &R) {
  llvm::Expected<CheckUpdate> NewChecks = updateChecks(*R.File, R.Ctx);
  if (!NewChecks)
    return NewChecks.takeError();
  if (NewChecks->Error)
    return CheckEdits{.ErrorMessage = NewChecks->Error->Message};
  CheckEdits Update{computeLineEdits(R.File->getText(), NewChecks->Text),
                    NewChecks->Notes};
  for (const TestFailure &Failure : NewChecks->RemainingFailures)
    Update.Notes.push_back(formatv("line {0} still fails: {1}",
                                   Failure.Loc.Begin.Line + 1,
                                   Failure.Message));
  return Update;
}

llvm::Expected<CheckEdits> CheckEditsCache::getOrCompute(const Request &R) {
  std::unique_lock Lock(Mutex);
  if (File.lock() == R.File && BackendIdentity == R.Ctx.LLVM->getIdentityHash())
    return CachedEdits;
  Lock.unlock();
  llvm::Expected<CheckEdits> Update = computeCheckEdits(R);
  if (!Update)
    return Update;
  Lock.lock();
  File = R.File;
  BackendIdentity = R.Ctx.LLVM->getIdentityHash();
  return CachedEdits = std::move(*Update);
}

static Result handleUpdateChecks(const Request &R, CheckEditsCache &Cache) {
  llvm::Expected<CheckEdits> Update = Cache.getOrCompute(R);
  if (!Update)
    return Update.takeError();
  if (Update->ErrorMessage)
    return llvm::createStringError("the checks were not updated: " +
                                   *Update->ErrorMessage);
  return json::Object{{"edits", R.toTextEdits(Update->Edits)},
                      {"notes", toJsonArray(Update->Notes, toJsonString)}};
}

static json::Array createUpdateActions(const Request &R, CheckEditsCache &Cache,
                                       StringRef Kind,
                                       json::Array FixedDiags = {}) {
  const std::optional<CheckEdits> Update =
      llvm::expectedToOptional(Cache.getOrCompute(R));
  if (!Update || Update->Edits.empty())
    return {};
  json::Object Action{
      {"title", hasGeneratedChecks(*R.File)
                    ? "Update CHECK lines"
                    : "Generate CHECK lines, replacing any that are there"},
      {"kind", Kind},
      {"edit", R.toWorkspaceEdit(Update->Edits)}};
  if (!FixedDiags.empty())
    Action["diagnostics"] = std::move(FixedDiags);
  return json::Array{std::move(Action)};
}

static json::Array listUpdateQuickFixes(const Request &R,
                                        CheckEditsCache &Cache) {
  json::Array Diags = getContextDiagnostics(R, {FailingCheckRule});
  return Diags.empty()
             ? json::Array()
             : createUpdateActions(R, Cache, QuickFixKind, std::move(Diags));
}

/// An update runs the whole test, so requests that a cursor movement triggers
/// do not get this action.
static json::Array listUpdateSourceActions(const Request &R,
                                           CheckEditsCache &Cache) {
  constexpr int AutomaticTriggerKind = 2;
  const json::Value *Trigger = lookUpPath(R.Params, "context.triggerKind");
  const bool IsRequested =
      lookUpPath(R.Params, "context.only") ||
      ((!Trigger || Trigger->getAsInteger() != AutomaticTriggerKind) &&
       getContextDiagnostics(R, {FailingCheckRule}).empty());
  return IsRequested ? createUpdateActions(R, Cache, UpdateKind)
                     : json::Array();
}

void registerTesting(Server &S) {
  auto Cache = std::make_shared<CheckEditsCache>();
  S.addAsyncHandler("mirls/runTest", handleRunTest);
  S.addAsyncHandler("mirls/updateChecks", [Cache](const Request &R) {
    return handleUpdateChecks(R, *Cache);
  });
  S.addCodeActions(QuickFixKind, [Cache](const Request &R) {
    return listUpdateQuickFixes(R, *Cache);
  });
  S.addCodeActions(UpdateKind, [Cache](const Request &R) {
    return listUpdateSourceActions(R, *Cache);
  });
}

} // namespace mirls::lsp
