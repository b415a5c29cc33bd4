#include "mirlib/query/BackendCache.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/source/IRVersions.h"
#include "mirlib/support/Limits.h"
#include "mirlib/verify/ErrorLocation.h"
#include "mirlib/verify/Patches.h"
#include "mirlib/verify/Recovery.h"

namespace mirls {

/// Returns the source text in \p IR of the value that the IR verifier printed
/// as \p PrintedValue.
static StringRef findPrintedValue(const Document &IR, StringRef PrintedValue) {
  // The printer renumbers metadata and attribute groups.
  PrintedValue =
      PrintedValue.take_front(PrintedValue.find_first_of("!#")).trim(" ,");
  if (PrintedValue.empty())
    return {};
  for (const IREntity &Entity : IR.getIR().Entities) {
    if (!Entity.Name.empty() && PrintedValue == ("ptr " + Entity.Name).str())
      return Entity.Name;
    for (StringRef SourceText : Entity.Instructions)
      if (SourceText.starts_with(PrintedValue) ||
          (PrintedValue.starts_with(SourceText) && SourceText.contains(' ')))
        return SourceText;
  }
  return {};
}

/// Appends the errors in \p Log to \p Errors. In the log, each message is
/// followed by the values that it refers to.
static void addVerifierErrors(const Document &IR, StringRef Log,
                              std::vector<LlvmError> &Errors) {
  bool NeedsLocation = false;
  while (!Log.empty()) {
    StringRef Line = takeLine(Log);
    bool IsValue = Line.empty() || StringRef(" !@<;").contains(Line.front()) ||
                   Line.starts_with("ptr ") || Line.starts_with("label ") ||
                   Line.contains(" %");
    if (!IsValue || Errors.empty()) {
      Errors.push_back(createErrorAtName(IR, Line.str()));
      Errors.back().Source = LlvmError::Verifier;
      NeedsLocation = true;
    } else if (StringRef SourceText =
                   NeedsLocation ? findPrintedValue(IR, Line) : "";
               !SourceText.empty()) {
      Errors.back().Loc = IR.getRange(SourceText);
      NeedsLocation = false;
    }
  }
}

/// Returns the first line of \p Message without its reference to llc's
/// --version flag.
static std::string trimSetupError(StringRef Message) {
  return Message.split('\n').first.split(", see --version").first.str();
}

/// Verifies \p IR, which is the file's IR, a slice of it, or null.
static IRVerification verifyIRDocument(const VerificationContext &VerifyCtx,
                                       const Document *IR) {
  const Section *IRSection = VerifyCtx.File.getIRSection();
  const Document *CurrentDoc = IR;
  std::shared_ptr<const Document> PatchedSlice;
  IRVerification Result;
  std::vector<LlvmError> &Errors = Result.DocResult.Errors;
  llvm::DenseSet<uint32_t> PatchedLines;

  for (unsigned Iteration = 0; Iteration < limits::MaxReparsesPerFunction;
       ++Iteration) {
    const Excerpt Input(VerifyCtx.File, CurrentDoc, {},
                        Excerpt::VerifyDuringParsing);
    LoadJob Job = Input.createLoadJob(VerifyCtx.Flags);
    Job.VerifyIR = !Result.PatchedIR;
    const LoadResult JobResult = VerifyCtx.runLoadJob(Job);
    Result.UnknownFlags = JobResult.UnknownFlags;
    Result.RejectedFlags = JobResult.RejectedFlags;
    Result.SetupError = trimSetupError(JobResult.SetupError);
    if (!Result.SetupError.empty() || VerifyCtx.isInterrupted())
      break;
    if (JobResult.Failure && !CurrentDoc) {
      Result.SetupError = JobResult.Failure->formatMessage();
      break;
    }
    if (JobResult.Failure) {
      // If the module has debug info, the parser runs the verifier itself and
      // aborts.
      addVerifierErrors(*CurrentDoc, JobResult.VerifierLog, Errors);
      if (Errors.empty()) {
        Errors.push_back(
            createErrorAtName(*CurrentDoc, JobResult.Failure->formatMessage()));
        Errors.back().Source = LlvmError::CrashOrTimeout;
      }
      break;
    }
    if (JobResult.Errors.empty() || !CurrentDoc) {
      if (CurrentDoc)
        addVerifierErrors(*CurrentDoc, JobResult.IRVerifierLog, Errors);
      Result.IsUsable = true;
      break;
    }

    const ParserError &FirstError = JobResult.Errors.front();
    Position ReportedPos =
        Input
            .getSourceLocation({FirstError.Line.value_or(0), FirstError.Column})
            .Loc;
    LlvmError Error =
        locateParserError(*CurrentDoc, ReportedPos, FirstError.Message);
    const bool IsRetry = !PatchedLines.insert(Error.Loc.Begin.Line).second;
    // A use of a definition that a patch removed is a cascading error.
    const char *Cursor = CurrentDoc->getCursor(Error.Loc.Begin);
    auto IsDefinedInFile = [&] {
      const Occurrence *Occ =
          IR->getIndex().findOccurrenceAt(IR->getCursor(ReportedPos));
      return !Occ || IR->getIndex().getSymbol(*Occ).getFirstDef();
    };
    bool IsCascadingError =
        IsRetry || (StringRef(FirstError.Message).contains("undefined") &&
                    Result.PatchedIR && IsDefinedInFile());
    if (!IsCascadingError)
      Errors.push_back(std::move(Error));
    std::optional<Patch> NewPatch = createIRPatch(*CurrentDoc, Cursor, IsRetry);
    if (!NewPatch)
      break;
    const Document &WholeIR =
        Result.PatchedIR ? *Result.PatchedIR : *IRSection->Doc;
    const Range PatchedLoc = CurrentDoc->getRange(NewPatch->RemovedText);
    Result.PatchedIR = applyPatches(
        WholeIR, {{sliceBetween(WholeIR.getCursor(PatchedLoc.Begin),
                                WholeIR.getCursor(PatchedLoc.End)),
                   NewPatch->Replacement}});
    PatchedSlice = IR == IRSection->Doc.get()
                       ? Result.PatchedIR
                       : applyPatches(*CurrentDoc, {*NewPatch});
    CurrentDoc = PatchedSlice.get();
  }
  sortErrors(Errors);
  return Result;
}

/// Returns the definitions of \p IR that differ from those of \p ValidVersion,
/// which has the same skeleton.
static std::vector<const IREntity *>
findChangedDefinitions(const Document &IR, const IRHashes &ValidVersion) {
  std::vector<const IREntity *> Definitions;
  ArrayRef<CacheKey> OldBodies = ValidVersion.Bodies,
                     NewBodies = getIRHashes(IR)->Bodies;
  for (const IREntity &Entity : IR.getIR().Entities)
    if (Entity.Body.data() &&
        OldBodies.consume_front() != NewBodies.consume_front())
      Definitions.push_back(&Entity);
  return Definitions;
}

/// The result depends only on the flags, which many files share.
static IRVerification verifyFlags(const VerificationContext &VerifyCtx) {
  const BackendCache Cache(*VerifyCtx.Ctx.LLVM);
  const CacheKey Key(VerifyCtx.Flags);
  if (const auto Cached = Cache.find<IRVerification>(Key))
    return *Cached;
  IRVerification Result = verifyIRDocument(VerifyCtx, nullptr);
  if (Result.IsUsable && !VerifyCtx.isInterrupted())
    Cache.store(Key, Result);
  return Result;
}

IRVerification verifyIRSection(const VerificationContext &VerifyCtx) {
  const Section *IRSection = VerifyCtx.File.getIRSection();
  if (!IRSection)
    return verifyFlags(VerifyCtx);
  const Document *IR = IRSection->Doc.get();
  if (!isLargeIR(*IR) || IR->getIR().Entities.empty() ||
      !getIRHashes(*IR)->AreBodiesIndependent)
    return verifyIRDocument(VerifyCtx, IR);

  // If only bodies differ from a valid version, only they can have errors.
  const auto Hashes = getIRHashes(*IR);
  const auto Cache = getIRVersionsCache(*IR);
  const CacheKey Key(VerifyCtx.Flags, VerifyCtx.Ctx.LLVM->getIdentityHash(),
                     Hashes->Skeleton);
  IRVerification Result;
  if (const auto ValidVersion = Cache->find<IRHashes>(Key)) {
    const Document Slice =
        sliceIRInPlace(*IR, findChangedDefinitions(*IR, *ValidVersion));
    Result = verifyIRDocument(VerifyCtx, &Slice);
  } else {
    Result = verifyIRDocument(VerifyCtx, IR);
  }
  if (Result.IsUsable && Result.DocResult.Errors.empty() &&
      !VerifyCtx.isInterrupted())
    Cache->store(Key, *Hashes);
  return Result;
}

} // namespace mirls
