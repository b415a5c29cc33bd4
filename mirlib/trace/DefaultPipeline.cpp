#include "mirlib/trace/DefaultPipeline.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/query/BackendCache.h"

namespace mirls {

LlcFlags getTraceFlags(LlcFlags Flags) {
  eraseLlcFlags(Flags, LlcFlagClass::IrrelevantToTracing);
  return Flags;
}

std::string getFirstMessageLine(StringRef Message) {
  Message.consume_front("llc: ");
  return takeLine(Message).trim().str();
}

TraceJob createTargetQueryJob(TraceJob::JobPurpose Purpose,
                              const SourceFile &File,
                              const Configuration &Config) {
  const Section *IR = File.getIRSection();
  return {.Purpose = Purpose,
          .Flags = getTraceFlags(Config.Flags.dropPassFlags()),
          .Text = formatv("target triple = \"{0}\"\n",
                          IR ? (*IR)->getIR().Triple : StringRef()),
          .IsMIR = false};
}

llvm::Expected<std::shared_ptr<const DefaultPipeline>>
getDefaultPipeline(const SourceFile &File, const Configuration &Config,
                   const AnalysisContext &Ctx) {
  TraceJob Job = createTargetQueryJob(TraceJob::ListPipeline, File, Config);
  Job.Flags.eraseFlag("verify-machineinstrs");
  const CacheKey Key(Job.Text, Job.Flags);
  const BackendCache Cache(*Ctx.LLVM);
  if (auto Pipeline = Cache.find<DefaultPipeline>(Key))
    return Pipeline;

  TraceResult Result = Ctx.LLVM->runTraceJob(Job);
  if (Result.Failure)
    return llvm::createStringError(
        getFirstMessageLine(Result.Failure->formatMessage()));
  if (Result.Pipeline.empty())
    return llvm::createStringError(
        getFirstMessageLine(Result.SetupError + Result.InputError));
  return Cache.store(Key, DefaultPipeline{std::move(Result.Pipeline)});
}

std::string findPassName(PassRole Role, const SourceFile &File,
                         const Configuration &Config,
                         const AnalysisContext &Ctx) {
  // The registry is cached for all targets, and also has the analyses.
  if (Ctx.LLVM->hasExactTables())
    for (const auto Names = Ctx.LLVM->getNames(NameKind::Pass);
         const std::string &Name : *Names)
      if (hasPassRole(Name, Role))
        return Name;

  Configuration PipelineConfig = Config;
  if (Role >= PassRole::IRTranslator && Role <= PassRole::InstructionSelect)
    PipelineConfig.Flags.setFlag("global-isel", "1");
  if (const auto Pipeline = llvm::expectedToOptional(
          getDefaultPipeline(File, PipelineConfig, Ctx)))
    if (const std::optional<size_t> Index = (*Pipeline)->findPass(Role))
      return (*Pipeline)->Passes[*Index].Name;
  return getPassName(Role).str();
}

} // namespace mirls
