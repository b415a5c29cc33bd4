#include "mirlib/verify/FileVerifier.h"
#include "mirlib/query/JobBatching.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/source/Excerpt.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/verify/ErrorLocation.h"
#include "mirlib/verify/Recovery.h"
#include "mirlib/verify/VerifierLog.h"
#include "mirlib/verify/YamlStream.h"

namespace mirls {

std::string LlvmError::formatMessage() const {
  std::string Text = Message;
  if (!OperandText.empty())
    Text = formatv("{0}: {1}", StringRef(Message).rtrim('.'), OperandText);
  if (!Details.empty())
    Text += " (" + Details + ")";
  return Text;
}

/// Each job creates a module, so functions are verified in batches. A batch is
/// small enough to distribute a large file across the workers and to fit in
/// their caches.
constexpr size_t MaxBatchBytes = 96 << 10;

namespace {

struct PendingFunction {
  const Section *Function;
  CacheKey Key;
  std::shared_ptr<const DocumentVerification> *Result;
};

class FileVerifier {
public:
  FileVerifier(const SourceFile &File, const Configuration &Config,
               const AnalysisContext &Ctx)
      : VerifyCtx{File, Config.Flags.getLoadFlags(), Config.getTriple(File),
                  Ctx},
        Results(File.getSections().size()) {}

  VerificationResult run();

private:
  std::shared_ptr<const IRVerification> getIRVerification();
  std::vector<PendingFunction> collectUncachedFunctions();
  JobProgress verifyBatch(ArrayRef<PendingFunction> Batch);
  size_t storeFinishedResults(ArrayRef<PendingFunction> Batch,
                              const Excerpt &Input, LoadResult &JobResult);
  void recoverFunction(const PendingFunction &Item,
                       const LoadAttempt *FirstAttempt);
  void addYamlStreamErrors();
  void storeResult(const PendingFunction &Item,
                   DocumentVerification Verification, bool IsRecovered = false);
  /// Recovery omits the errors that a patch of the IR may have caused.
  CacheKey getRecoveryKey(CacheKey FunctionKey) const {
    return VerifyCtx.IsIRPatched
               ? CacheKey(FunctionKey, *VerifyCtx.File.getIRSection()->Doc)
               : FunctionKey;
  }
  std::shared_ptr<const DocumentVerification> &getResultSlot(const Section &S) {
    return Results[&S - VerifyCtx.File.getSections().data()];
  }

  VerificationContext VerifyCtx;
  CacheKey Key;
  std::vector<std::shared_ptr<const DocumentVerification>> Results;
};

} // namespace

std::shared_ptr<const IRVerification> FileVerifier::getIRVerification() {
  const Section *IR = VerifyCtx.File.getIRSection();
  const ResultCache &Cache =
      (IR ? *IR : VerifyCtx.File.getSections().front())->getCache();
  if (auto Verification = Cache.find<IRVerification>(Key))
    return Verification;
  IRVerification Verification = verifyIRSection(VerifyCtx);
  if (VerifyCtx.isInterrupted())
    return std::make_shared<IRVerification>(std::move(Verification));
  return Cache.store(Key, std::move(Verification));
}

/// Fills Results from the cache, and returns the functions that have no cached
/// result.
std::vector<PendingFunction> FileVerifier::collectUncachedFunctions() {
  const SourceFile &File = VerifyCtx.File;
  std::vector<PendingFunction> PendingFunctions;
  for (const Section &S : File.getSections()) {
    if (S->isIR() && &S != File.getIRSection()) {
      getResultSlot(S) = std::make_shared<DocumentVerification>(
          DocumentVerification{{createErrorAtName(
              *S.Doc, "the IR must be the first document of the file")}});
    } else if (!S->isFunction()) {
      continue;
    } else if (!S->getName().empty() && File.findFunction(S->getName()) != &S) {
      getResultSlot(S) = std::make_shared<DocumentVerification>(
          DocumentVerification{{createErrorAtName(
              *S.Doc, formatv("redefinition of machine function '{0}'",
                              S->getName()))}});
    } else {
      const CacheKey FunctionKey =
          VerifyCtx.IR ? CacheKey(Key, hashIRSlice(*VerifyCtx.IR, *S.Doc))
                       : hashEarlierCallees(Key, File, S);
      getResultSlot(S) = S->getCache().find<DocumentVerification>(FunctionKey);
      if (!getResultSlot(S))
        getResultSlot(S) = S->getCache().find<DocumentVerification>(
            getRecoveryKey(FunctionKey));
      if (!getResultSlot(S))
        PendingFunctions.push_back({&S, FunctionKey, &getResultSlot(S)});
    }
  }
  return PendingFunctions;
}

void FileVerifier::storeResult(const PendingFunction &Item,
                               DocumentVerification Verification,
                               bool IsRecovered) {
  if (!VerifyCtx.FailureState.hasFailed())
    *Item.Result = (*Item.Function)
                       ->getCache()
                       .store(IsRecovered ? getRecoveryKey(Item.Key) : Item.Key,
                              std::move(Verification));
}

/// Stores the results of the functions in \p Batch that parsed, and returns
/// their count.
size_t FileVerifier::storeFinishedResults(ArrayRef<PendingFunction> Batch,
                                          const Excerpt &Input,
                                          LoadResult &JobResult) {
  const size_t FinishedCount =
      Input.countInputFunctions(JobResult.NumCompleted);
  const VerifierLog Log(JobResult.VerifierLog);
  for (auto [I, Item] : llvm::enumerate(Batch.take_front(FinishedCount))) {
    DocumentVerification Verification{Log.getErrors(*Item.Function->Doc)};
    sortErrors(Verification.Errors);
    for (LoadedFunction &F : JobResult.Functions)
      if (F.FunctionIndex == Input.getJobIndex(I))
        Verification.Warnings = std::move(F.Warnings);
    storeResult(Item, std::move(Verification));
  }
  return FinishedCount;
}

void FileVerifier::recoverFunction(const PendingFunction &Item,
                                   const LoadAttempt *FirstAttempt) {
  DocumentVerification Verification =
      verifyFunctionWithRecovery(VerifyCtx, *Item.Function, FirstAttempt);
  if (!VerifyCtx.isInterrupted())
    storeResult(Item, std::move(Verification), /*IsRecovered=*/true);
}

/// Returns true if the parser stopped in the body of the first unfinished
/// function.
static bool isErrorInFunctionBody(ArrayRef<PendingFunction> Chunk,
                                  const Excerpt &Input,
                                  const LoadResult &JobResult) {
  if (JobResult.Errors.empty() || !JobResult.Errors.front().Line)
    return false;
  const Excerpt::SourceLocation ErrorOrigin =
      Input.getSourceLocation({*JobResult.Errors.front().Line, 0});
  if (ErrorOrigin.InputIndex !=
      Input.countInputFunctions(JobResult.NumCompleted))
    return false;
  const Document &Doc = *Chunk[*ErrorOrigin.InputIndex].Function->Doc;
  const YamlNode *Body = Doc.getYaml().findChild("body");
  return Body && Body->DedentedText.empty() &&
         containsCursor(Body->RawValue, Doc.getCursor(ErrorOrigin.Loc));
}

JobProgress FileVerifier::verifyBatch(ArrayRef<PendingFunction> Batch) {
  if (VerifyCtx.isInterrupted())
    return {Batch.size()};
  ArrayRef<PendingFunction> Chunk =
      Batch.take_while([](const PendingFunction &Item) {
        return findUnclosedComments(*Item.Function->Doc).empty();
      });
  if (Chunk.empty()) {
    recoverFunction(Batch.front(), nullptr);
    return {1, Batch.size()};
  }
  std::vector<Excerpt::InputFunction> SelectedFunctions;
  for (const PendingFunction &Item : Chunk)
    SelectedFunctions.push_back({Item.Function});
  const Excerpt Input(VerifyCtx.File, VerifyCtx.IR, SelectedFunctions,
                      Excerpt::VerifyAfterParsing);
  LoadJob Job = Input.createLoadJob(VerifyCtx.Flags);
  Job.CheckEncodings = true;
  LoadResult JobResult = VerifyCtx.runLoadJob(Job);

  // A YAML error can affect adjacent documents, so retry each of them
  // separately.
  const bool IsFailingFunctionKnown =
      Chunk.size() == 1 || isErrorInFunctionBody(Chunk, Input, JobResult);
  const bool MayAffectNeighbors =
      !IsFailingFunctionKnown && !JobResult.Errors.empty();
  JobResult.NumCompleted -= MayAffectNeighbors && JobResult.NumCompleted > 0;
  const size_t FinishedCount = storeFinishedResults(Chunk, Input, JobResult);

  // After an error, send the remaining functions in chunks of increasing size.
  // If every function has an error, resending all of them each time would be
  // quadratic.
  if (FinishedCount == Chunk.size())
    return {FinishedCount, 4 * FinishedCount};
  if (IsFailingFunctionKnown) {
    const LoadAttempt FailedAttempt = {Input, FinishedCount, JobResult};
    recoverFunction(Chunk[FinishedCount], &FailedAttempt);
    return {FinishedCount + 1, std::max<size_t>(4, 2 * FinishedCount)};
  }
  const bool HasErrorLine = MayAffectNeighbors && JobResult.Errors.front().Line;
  return {FinishedCount,
          HasErrorLine
              ? 1
              : std::max<size_t>(1, (Chunk.size() - FinishedCount) / 4)};
}

/// Not cached with the document: these depend on its position in the file.
void FileVerifier::addYamlStreamErrors() {
  for (const Section &S : VerifyCtx.File.getSections()) {
    std::vector<LlvmError> Errors = findYamlStreamErrors(VerifyCtx, S);
    if (Errors.empty())
      continue;
    DocumentVerification Merged =
        getResultSlot(S) ? *getResultSlot(S) : DocumentVerification();
    llvm::append_range(Merged.Errors, Errors);
    sortErrors(Merged.Errors);
    getResultSlot(S) =
        std::make_shared<DocumentVerification>(std::move(Merged));
  }
}

VerificationResult FileVerifier::run() {
  const SourceFile &File = VerifyCtx.File;
  Key = CacheKey(VerifyCtx.Flags, VerifyCtx.Ctx.LLVM->getIdentityHash());
  const std::shared_ptr<const IRVerification> IRResult = getIRVerification();
  VerificationResult FileResult{.SetupError = IRResult->SetupError,
                                .UnknownFlags = IRResult->UnknownFlags,
                                .RejectedFlags = IRResult->RejectedFlags};
  if (const Section *IRSection = File.getIRSection()) {
    getResultSlot(*IRSection) = {IRResult, &IRResult->DocResult};
    VerifyCtx.IR =
        IRResult->PatchedIR ? IRResult->PatchedIR.get() : IRSection->Doc.get();
    VerifyCtx.IsIRPatched = IRResult->PatchedIR != nullptr;
  }

  if (IRResult->IsUsable) {
    const std::vector<PendingFunction> PendingFunctions =
        collectUncachedFunctions();
    auto GetByteCount = [](const PendingFunction &Item) {
      return (*Item.Function)->getText().size();
    };
    auto RunJob = [&](ArrayRef<PendingFunction> Batch) {
      return verifyBatch(Batch);
    };
    forEachBatch<PendingFunction>(
        VerifyCtx.Ctx, PendingFunctions,
        {.WeightLimit = MaxBatchBytes, .GetWeight = GetByteCount},
        [&](ArrayRef<PendingFunction> Batch) {
          runWithRetries(Batch, RunJob);
        });
  }

  addYamlStreamErrors();

  FileResult.BackendError = VerifyCtx.FailureState.getFailure();
  for (auto [S, Result] : llvm::zip_equal(File.getSections(), Results))
    if (Result && !(Result->Errors.empty() && Result->Warnings.empty()))
      FileResult.Documents.emplace_back(&S, std::move(Result));
  return FileResult;
}

VerificationResult verifyWithLLVM(const SourceFile &File,
                                  const Configuration &Config,
                                  const AnalysisContext &Ctx) {
  return FileVerifier(File, Config, Ctx).run();
}

} // namespace mirls
