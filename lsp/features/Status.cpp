// Reports the LLVM, target and RUN line that are used to analyze a document,
// and selects the RUN line.

#include "lsp/features/Features.h"
#include "lsp/features/Parameters.h"
#include "mirlib/backend/Load.h"
#include "mirlib/ide/RunLineLabel.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::lsp {

static json::Array listRunLines(const Request &R) {
  const std::vector<Configuration> Configs =
      llvm::expectedToOptional(getConfigurations(*R.File, {}))
          .value_or(std::vector<Configuration>());
  const TestScript &Script = R.File->getTestScript();
  json::Array Runs;
  for (const RunLine &Run : Script.RunLines) {
    if (llvm::none_of(Script.LlcCommands, [&](const LlcCommand &Command) {
          return Command.RunLineNumber == Run.Number;
        }))
      continue;
    const auto Config = llvm::find_if(Configs, [&](const Configuration &Entry) {
      return Entry.Command && Entry.Command->RunLineNumber == Run.Number;
    });
    Runs.push_back(json::Object{
        {"number", Run.Number},
        {"range", R.toJson(Run.Loc)},
        {"text", toJsonString(Run.Text)},
        {"flags", toJsonString(Config == Configs.end()
                                   ? ""
                                   : formatDistinctFlags(*Config, Configs))},
        {"prefixes", toJsonArray(getRunLinePrefixes(*R.File, Run.Number).Checks,
                                 toJsonString)}});
  }
  return Runs;
}

/// Returns the reason why the `llc` setting cannot be used, if there is one.
static std::optional<std::string> findLlcError(const Request &R) {
  // The name of a working llc includes its version, and needs no probe.
  if (R.Options->Llc.empty() || R.Ctx.LLVM->getName() != R.Options->Llc)
    return std::nullopt;
  return R.Ctx.LLVM->runLoadJob({}).Failure.transform(
      [](const JobFailure &Failure) { return Failure.formatMessage(); });
}

static Result handleStatus(const Request &R) {
  json::Object Status{{"llvm", toJsonString(R.Ctx.LLVM->getName())},
                      {"run", R.Ctx.UserOverrides.RunLineNumber},
                      {"runs", listRunLines(R)}};
  if (const std::optional<std::string> Message = findLlcError(R))
    Status["llcError"] = toJsonString(*Message);
  if (R.File->getLanguage() == Language::Log) {
    Status["isLog"] = true;
    return Status;
  }
  llvm::Expected<Configuration> Config =
      getFirstConfiguration(*R.File, R.Ctx.UserOverrides);
  if (!Config) {
    Status["problem"] = toJsonString(toString(Config.takeError()));
    return Status;
  }
  Status["triple"] = toJsonString(Config->getTriple(*R.File));
  Status["cpu"] = toJsonString(Config->Flags.getValue("mcpu"));
  Status["features"] =
      toJsonString(llvm::join(Config->Flags.getListValues("mattr"), ","));
  return Status;
}

static Result handleSelectRun(Server &S, const Request &R) {
  const Overrides RunOverride{.RunLineNumber = getRequestedRun(R)};
  if (llvm::Error Err = getConfigurations(*R.File, RunOverride).takeError())
    return Err;
  S.getDocuments().selectRunLine(R.Uri, RunOverride.RunLineNumber);
  return nullptr;
}

void registerStatus(Server &S) {
  S.addAsyncHandler("mirls/status", handleStatus);
  S.addSyncHandler("mirls/selectRun",
                   [&S](const Request &R) { return handleSelectRun(S, R); });
}

} // namespace mirls::lsp
