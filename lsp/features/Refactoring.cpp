// The requests for rename, clean-ups and test generation.

#include "lsp/features/Features.h"
#include "lsp/features/Parameters.h"
#include "mirlib/refactor/CleanUpActions.h"
#include "mirlib/refactor/MakeTest.h"
#include "mirlib/refactor/Rename.h"
#include "mirlib/refactor/TestablePasses.h"
#include "mirlib/support/Diff.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::lsp {

static Result handlePrepareRename(const Request &R) {
  llvm::Expected<std::optional<Range>> NameRange =
      prepareRename(*R.File, R.Pos);
  if (!NameRange)
    return NameRange.takeError();
  return *NameRange ? R.toJson(**NameRange) : nullptr;
}

static Result handleRename(const Request &R) {
  std::optional<StringRef> NewName = R.Params.getString("newName");
  if (!NewName)
    return createProtocolError(ErrorCode::InvalidParams, "newName is missing");
  llvm::Expected<std::vector<TextEdit>> Edits =
      computeRenameEdits(*R.File, R.Pos, *NewName, R.Ctx);
  if (!Edits)
    return Edits.takeError();
  return R.toWorkspaceEdit(*Edits);
}

static std::vector<TextEdit>
computeSimplifyEdits(const Request &R, const SimplifyResult &Simplification) {
  return computeLineEdits(R.File->getText(), Simplification.File->getText());
}

static Result handleSimplify(const Request &R) {
  SimplifyResult Simplification;
  if (llvm::Error Err = simplifyTest(R.File, R.Ctx).moveInto(Simplification))
    return Err;
  return json::Object{
      {"edits", R.toTextEdits(computeSimplifyEdits(R, Simplification))},
      {"notes", toJsonArray(Simplification.Notes, toJsonString)}};
}

/// Returns a WorkspaceEdit, or an error that says why no clean-up was applied.
static Result computeVerifiedEdit(const Request &R,
                                  const SimplifyOptions &Options) {
  SimplifyResult Simplification;
  if (llvm::Error Err =
          simplifyTest(R.File, R.Ctx, Options).moveInto(Simplification))
    return Err;
  if (Simplification.File != R.File)
    return R.toWorkspaceEdit(computeSimplifyEdits(R, Simplification));
  return llvm::createStringError(Simplification.Notes.empty()
                                     ? "no clean-up applies"
                                     : llvm::join(Simplification.Notes, "; "));
}

constexpr llvm::StringLiteral ActionKinds[] = {"refactor.rewrite",
                                               "source.simplify"};

static bool canResolveEdits(const Request &R) {
  return R.Editor->hasCapability("textDocument.codeAction.dataSupport") &&
         R.Editor->hasCapabilityItem(
             "textDocument.codeAction.resolveSupport.properties", "edit");
}

/// Returns true if the user requested code actions explicitly, and false if a
/// cursor movement triggered the request.
static bool isInvokedByUser(const Request &R) {
  constexpr int InvokedTriggerKind = 1;
  const json::Value *Trigger = lookUpPath(R.Params, "context.triggerKind");
  return Trigger ? *Trigger == InvokedTriggerKind
                 : lookUpPath(R.Params, "context.only") != nullptr;
}

/// Defers verification to codeAction/resolve if the client supports it.
static void addAction(const Request &R, json::Object Action,
                      const SimplifyOptions &Options,
                      std::string DisabledReason, json::Array &Actions) {
  if (DisabledReason.empty() && canResolveEdits(R)) {
    Action["data"] = json::Object{
        {"textDocument", json::Object{{"uri", R.Uri}}},
        {"version", R.Version},
        {"function", toJsonString(Options.Function)},
        {"cleanUps", toJsonArray(Options.CleanUps, [](CleanUp Kind) {
           return getCleanUpName(Kind);
         })}};
  } else if (DisabledReason.empty()) {
    if (Result Edit = computeVerifiedEdit(R, Options))
      Action["edit"] = std::move(*Edit);
    else
      DisabledReason = toString(Edit.takeError());
  }
  if (!DisabledReason.empty())
    Action["disabled"] = json::Object{{"reason", toJsonString(DisabledReason)}};
  if (DisabledReason.empty() ||
      R.Editor->hasCapability("textDocument.codeAction.disabledSupport"))
    Actions.push_back(std::move(Action));
}

static json::Array listCleanUps(const Request &R) {
  json::Array Actions;
  const bool ShouldListAll = canResolveEdits(R) || isInvokedByUser(R);
  const std::vector<CleanUpAction> Candidates =
      getCleanUpActions(*R.File, R.Selection, R.Ctx);
  for (const CleanUpAction &Candidate : Candidates)
    if (ShouldListAll || Candidate.IsAtSelection)
      addAction(R,
                json::Object{{"title", getCleanUpTitle(Candidate.Kind)},
                             {"kind", ActionKinds[0]}},
                {{Candidate.Kind}, Candidate.Function},
                Candidate.DisabledReason, Actions);
  const bool HasEnabledCleanUp =
      llvm::any_of(Candidates, [](const CleanUpAction &Candidate) {
        return Candidate.DisabledReason.empty();
      });
  if (ShouldListAll && HasEnabledCleanUp)
    addAction(R,
              json::Object{{"title", "Simplify the whole test"},
                           {"kind", ActionKinds[1]}},
              {}, "", Actions);
  return Actions;
}

static Result handleCodeActionResolve(const Request &R) {
  json::Object Action = R.Params;
  const json::Object *Data = Action.getObject("data");
  const json::Array *Names = Data ? Data->getArray("cleanUps") : nullptr;
  if (!Names || !R.File)
    return Action;
  if (Data->getInteger("version") != R.Version)
    return createProtocolError(
        ErrorCode::ContentModified,
        "the file has changed since the action was offered");
  SimplifyOptions Options{.Function =
                              Data->getString("function").value_or("").str()};
  llvm::erase_if(Options.CleanUps, [&](CleanUp Kind) {
    return !llvm::is_contained(*Names, json::Value(getCleanUpName(Kind)));
  });
  Result Edit = computeVerifiedEdit(R, Options);
  if (!Edit)
    return Edit.takeError();
  Action["edit"] = std::move(*Edit);
  return Action;
}

static Result handlePasses(const Request &R) {
  llvm::Expected<FunctionHandle> Function = findRequestedFunction(R);
  if (!Function)
    return Function.takeError();
  const bool WithOutcomes = R.Params.getBoolean("outcomes").value_or(false);
  llvm::Expected<std::vector<TestablePass>> Passes =
      getTestablePasses(*R.File, *Function, WithOutcomes, R.Ctx);
  if (!Passes)
    return Passes.takeError();
  return toJsonArray(*Passes, [&](const TestablePass &Pass) -> json::Value {
    if (!WithOutcomes)
      return toJsonString(Pass.Name);
    return json::Object{{"name", toJsonString(Pass.Name)},
                        {"outcome", getPassOutcomeName(Pass.Outcome)}};
  });
}

static Result handleMakeTest(const Request &R) {
  std::optional<StringRef> Pass = R.Params.getString("pass");
  if (!Pass)
    return createProtocolError(ErrorCode::InvalidParams, "pass is missing");
  llvm::Expected<FunctionHandle> Function = findRequestedFunction(R);
  if (!Function)
    return Function.takeError();
  llvm::Expected<GeneratedTest> Test =
      makeTest(*R.File, *Function, *Pass, R.Ctx);
  if (!Test)
    return Test.takeError();
  return convertGeneratedTest(*Test, Pass->str() + "-" + Function->Name);
}

void registerRefactoring(Server &S) {
  if (S.getClient().hasCapability("textDocument.rename.prepareSupport"))
    S.addCapability("renameProvider", json::Object{{"prepareProvider", true}});
  else
    S.addCapability("renameProvider");
  S.addSyncHandler("textDocument/prepareRename", handlePrepareRename);
  S.addAsyncHandler("textDocument/rename", handleRename);
  S.addCodeActions(ActionKinds, listCleanUps);
  S.addAsyncHandler("codeAction/resolve", handleCodeActionResolve);
  S.addAsyncHandler("mirls/simplify", handleSimplify);
  S.addAsyncHandler("mirls/passes", handlePasses);
  S.addAsyncHandler("mirls/makeTest", handleMakeTest);
}

} // namespace mirls::lsp
