#include "mirlib/ide/WarmUp.h"
#include "mirlib/ide/Hover.h"
#include "mirlib/ide/InstrHistory.h"
#include "mirlib/query/TableGenFacts.h"
#include "mirlib/query/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ThreadPool.h"

namespace mirls {

constexpr llvm::StringLiteral SampleFunction = R"(
name: f
tracksRegLiveness: true
body: |
  bb.0:
    %0:_(p0) = G_IMPLICIT_DEF
    %1:_(s32) = G_LOAD %0 :: (load (s32))
    %2:_(s32) = G_MUL %1, %1
    G_STORE %2, %0 :: (store (s32))
)";
constexpr Position MulPosition = {7, 16};

/// A hover needs the list of passes, for which the user's llc must be run.
static void cachePassPipelines(const SourceFile &File,
                               const Configuration &Config,
                               const AnalysisContext &Ctx) {
  const std::optional<FunctionHandle> Function =
      findFunctionAtLine(File, 0, /*AllowNearest=*/true);
  auto CachePipeline = [&](std::optional<Selector> Sel) {
    llvm::consumeError(createPassPlan(File, *Function, Config,
                                      createHoverRequest(Sel, Ctx), Ctx)
                           .takeError());
  };
  if (Function && Function->isIR())
    llvm::for_each(AllSelectors, CachePipeline);
  else if (Function)
    CachePipeline(std::nullopt);
}

void warmUpBackend(const SourceFile &File, const AnalysisContext &Ctx) {
  std::optional<Configuration> Config =
      llvm::expectedToOptional(getFirstConfiguration(File, Ctx.UserOverrides));
  if (!Config || Config->getTriple(File).empty())
    return;
  cachePassPipelines(File, *Config, Ctx);
  const Overrides Target = {
      std::nullopt, Config->getTriple(File),
      Config->Flags.getValue("mcpu").str(),
      llvm::join(Config->Flags.getListValues("mattr"), ",")};
  computeHover(*SourceFile::parse("warm-up.mir", SampleFunction), MulPosition,
               {Ctx.LLVM, Target});
  // Parsing takes seconds, for which the caller's thread must not be blocked.
  if (TableGenTarget Files = TargetInfo(File, Ctx).findTableGenTarget();
      Ctx.Threads && !Files.MainPath.empty())
    Ctx.Threads->async([Files = std::move(Files), LLVM = Ctx.LLVM] {
      getTableGenFacts(Files, {LLVM});
    });
}

} // namespace mirls
