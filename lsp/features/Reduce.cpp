// The request `mirls/reduce`, and the code action that offers it.

#include "mirlib/refactor/reduce/Reduce.h"
#include "lsp/features/Features.h"
#include "lsp/features/Parameters.h"
#include "mirlib/test/TestDiagnostics.h"
#include "llvm/Support/Path.h"

namespace mirls::lsp {

/// Prefers a failure in the function at the request's position.
static llvm::Expected<std::optional<GeneratedTest>>
reduceNearPosition(const Request &R, ReduceOptions Options) {
  if (const std::optional<FunctionHandle> Function =
          findFunctionAtLine(*R.File, R.Pos.Line, /*AllowNearest=*/false)) {
    Options.Function = Function->Name;
    auto Test = reduceFailure(*R.File, Options, R.Ctx);
    if (!Test || *Test)
      return Test;
    Options.Function.clear();
  }
  return reduceFailure(*R.File, Options, R.Ctx);
}

static Result handleReduce(Server &S, const Request &R) {
  if (llvm::Error Err = refuseLog(*R.File))
    return Err;
  ReduceOptions Options;
  Options.OnProgress = [&](const ReduceProgress &State) {
    if (!R.Ctx.isCancelled())
      S.reportProgress(
          R, json::Object{{"kind", "report"}, {"message", State.format()}});
  };
  S.reportProgress(R, json::Object{{"kind", "begin"},
                                   {"title", "Reducing"},
                                   {"cancellable", true}});
  auto Test = reduceNearPosition(R, std::move(Options));
  S.reportProgress(R, json::Object{{"kind", "end"}});
  if (!Test)
    return Test.takeError();
  if (!*Test)
    return llvm::createStringError(
        "llc does not fail, with or without -verify-machineinstrs");
  return convertGeneratedTest(
      **Test, llvm::sys::path::stem(R.File->getPath()).str() + "-reduced");
}

constexpr llvm::StringLiteral ReduceActionKinds[] = {"quickfix"};

static json::Array listReduceActions(const Request &R) {
  json::Array Diags = getContextDiagnostics(
      R, {FailingTestRule, "llvm-crash", "invalid-pass-output"});
  if (Diags.empty() || R.File->getLanguage() == Language::Log)
    return {};
  constexpr llvm::StringLiteral Title = "Reduce the failure to a test";
  return json::Array{json::Object{
      {"title", Title},
      {"kind", ReduceActionKinds[0]},
      {"diagnostics", std::move(Diags)},
      {"command",
       json::Object{{"title", Title},
                    {"command", "mirls.reduce"},
                    {"arguments", json::Array{R.Uri, R.toJson(R.Pos)}}}}}};
}

void registerReduce(Server &S) {
  S.addAsyncHandler("mirls/reduce", std::bind_front(handleReduce, std::ref(S)));
  if (S.getClient().hasCapabilityItem("experimental.mirlsExtraCommands",
                                      "mirls.reduce"))
    S.addCodeActions(ReduceActionKinds, listReduceActions);
}

} // namespace mirls::lsp
