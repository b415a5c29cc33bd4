#include "mirlib/query/Inspection.h"
#include "mirlib/query/JobBatching.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/source/Excerpt.h"
#include "mirlib/source/IRSlice.h"

namespace mirls {

/// Functions are batched so that the IR is parsed once per job. The functions
/// after one that fails are resubmitted, and this limit bounds that cost.
constexpr size_t FunctionsPerJob = 64;

static FactsPtr getEmptyFacts() {
  static const auto EmptyFacts = std::make_shared<const FunctionFacts>();
  return EmptyFacts;
}

namespace {

class Inspector {
public:
  Inspector(const SourceFile &File, FactKind Kind, const AnalysisContext &Ctx);

  FactsPtr findCached(const Section &Function) const;
  /// Runs one job, and sets the element of \p BatchFacts for each finished
  /// function.
  JobProgress runInspectJob(ArrayRef<const Section *> Functions,
                            llvm::MutableArrayRef<FactsPtr> BatchFacts) const;

private:
  CacheKey getCacheKey(const Section &Function) const {
    const Section *IR = File.getIRSection();
    return IR ? CacheKey(BaseCacheKey, hashIRSlice(*IR->Doc, *Function.Doc))
              : hashEarlierCallees(BaseCacheKey, File, Function);
  }

  const SourceFile &File;
  const FactKind Kind;
  const AnalysisContext &Ctx;
  /// std::nullopt if the file has no target.
  std::optional<LlcFlags> Flags;
  CacheKey BaseCacheKey;
};

} // namespace

Inspector::Inspector(const SourceFile &File, FactKind Kind,
                     const AnalysisContext &Ctx)
    : File(File), Kind(Kind), Ctx(Ctx) {
  std::optional<Configuration> Config =
      llvm::expectedToOptional(getFirstConfiguration(File, Ctx.UserOverrides));
  if (!Config)
    return;
  Flags = Config->Flags.getLoadFlags();
  BaseCacheKey = CacheKey(*Flags, Kind, Ctx.LLVM->getIdentityHash());
}

FactsPtr Inspector::findCached(const Section &Function) const {
  if (!Flags || !Function->isFunction() ||
      !findUnclosedComments(*Function.Doc).empty())
    return getEmptyFacts();
  return Function->getCache().find<FunctionFacts>(getCacheKey(Function));
}

JobProgress
Inspector::runInspectJob(ArrayRef<const Section *> Functions,
                         llvm::MutableArrayRef<FactsPtr> BatchFacts) const {
  llvm::fill(BatchFacts, getEmptyFacts());
  if (Ctx.isCancelled())
    return {Functions.size()};
  std::vector<Excerpt::InputFunction> Selections;
  for (const Section *Function : Functions)
    Selections.push_back({Function});
  const Excerpt Input(
      File, File.getIRSection() ? File.getIRSection()->Doc.get() : nullptr,
      Selections, Excerpt::VerifyAfterParsing);
  InspectResult Result =
      Ctx.LLVM->runInspectJob({*Flags, Input.getText(), Kind});
  if (Result.Failure && Result.Failure->Kind == JobFailure::Unavailable)
    return {Functions.size()};

  const size_t NumFinished = Input.countInputFunctions(Result.Functions.size());
  // LLVM does not always report which function failed, so retry with a smaller
  // batch to isolate it.
  if (NumFinished == 0 && Result.HasReachedFunctions && Functions.size() > 1)
    return {0, Result.Failure ? Functions.size() / 2 : 1};
  const size_t ResultCount = NumFinished ? NumFinished : Functions.size();
  for (auto [I, Function] :
       llvm::enumerate(Functions.take_front(ResultCount))) {
    FunctionFacts Facts;
    if (NumFinished)
      Facts = std::move(Result.Functions[Input.getJobIndex(I)]);
    BatchFacts[I] =
        (*Function)->getCache().store(getCacheKey(*Function), std::move(Facts));
  }
  return {ResultCount};
}

std::vector<FactsPtr> inspectFunctions(const SourceFile &File,
                                       ArrayRef<const Section *> Functions,
                                       FactKind Kind,
                                       const AnalysisContext &Ctx) {
  const Inspector FactInspector(File, Kind, Ctx);
  std::vector<FactsPtr> Facts;
  std::vector<const Section *> UncachedFunctions;
  for (const Section *Function : Functions)
    if (!Facts.emplace_back(FactInspector.findCached(*Function)))
      UncachedFunctions.push_back(Function);

  std::vector<FactsPtr> NewFacts(UncachedFunctions.size());
  auto RunJob = [&](ArrayRef<const Section *> JobFunctions) {
    return FactInspector.runInspectJob(
        JobFunctions, llvm::MutableArrayRef(NewFacts).slice(
                          JobFunctions.data() - UncachedFunctions.data(),
                          JobFunctions.size()));
  };
  forEachBatch<const Section *>(
      Ctx, UncachedFunctions, {.WeightLimit = FunctionsPerJob},
      [&](ArrayRef<const Section *> Batch) { runWithRetries(Batch, RunJob); });

  auto NewFactsIt = NewFacts.begin();
  for (FactsPtr &Entry : Facts)
    if (!Entry)
      Entry = std::move(*NewFactsIt++);
  return Facts;
}

FactsPtr findCachedFacts(const SourceFile &File, const Section &Function,
                         FactKind Kind, const AnalysisContext &Ctx) {
  return Inspector(File, Kind, Ctx).findCached(Function);
}

} // namespace mirls
