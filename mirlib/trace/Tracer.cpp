#include "mirlib/trace/Tracer.h"
#include "mirlib/query/JobBatching.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/source/Excerpt.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/source/IRVersions.h"
#include "mirlib/support/Spelling.h"
#include "mirlib/trace/DefaultPipeline.h"
#include "mirlib/trace/FailureAnalysis.h"

namespace mirls {

/// Large enough to amortize target initialization, and small enough to
/// distribute a large file across the workers.
constexpr size_t MaxBatchBytes = 128 << 10;

TraceJob createTraceJob(const SourceFile &File,
                        ArrayRef<FunctionHandle> Functions,
                        const PassPlan &Plan, const Document *Replacement) {
  TraceJob Job{.Flags = getTraceFlags(Plan.Flags),
               .IsMIR = !Functions.front().isIR(),
               .Passes = Plan.Passes,
               .RunPipeline = Plan.RunPipeline,
               .SnapshotPasses = Plan.SnapshotPasses,
               .CheckOutput = Plan.CheckOutput,
               .SnapshotEveryPass = Plan.SnapshotEveryPass,
               .VerifiesOnlySnapshots = Plan.IsForHover,
               .StackDepth = Plan.StackDepth,
               .IsForHover = Plan.IsForHover};
  if (Plan.ForceVerifier)
    Job.Flags.setFlag("verify-machineinstrs");
  std::vector<Excerpt::InputFunction> InputFunctions;
  for (const FunctionHandle &Function : Functions) {
    Job.Functions.push_back({Function.Name});
    InputFunctions.push_back({Function.SourceSection, Replacement});
  }
  if (!Job.IsMIR) {
    // A slice changes the numbers of temporary labels, which a hover omits.
    const Document &IRDoc = *File.getIRSection()->Doc;
    if (Plan.IsForHover && !Plan.needsWholeModule() && Functions.size() == 1 &&
        isLargeIR(IRDoc))
      if (auto Slice = sliceIRForCodeGen(IRDoc, *Functions[0].IRDefinition)) {
        Job.Text = std::move(Slice->Text);
        Job.PrecedingFunctions = Slice->PrecedingFunctions;
        return Job;
      }
    StringRef IR = (*File.getIRSection())->getYaml().RawValue;
    IR.consume_front(ByteOrderMark);
    Job.Text = IR;
    return Job;
  }

  const Excerpt JobInput(
      File, File.getIRSection() ? File.getIRSection()->Doc.get() : nullptr,
      InputFunctions, Excerpt::VerifyAfterParsing);
  Job.PrecedingFunctions =
      llvm::count_if(
          File.getFunctions(),
          [&](const Section &S) { return &S < Functions[0].SourceSection; }) -
      JobInput.getJobIndex(0);
  LoadJob Load = JobInput.createLoadJob({});
  for (auto [I, Function] : llvm::enumerate(Job.Functions))
    Function.VerifyAfterParsing =
        Load.Functions[JobInput.getJobIndex(I)].VerifyAfterParsing;
  Job.Text = std::move(Load.Text);
  return Job;
}

bool hasUnterminatedComment(const FunctionHandle &Function) {
  return !Function.isIR() &&
         !findUnclosedComments(*Function.SourceSection->Doc).empty();
}

static std::shared_ptr<const FunctionTrace>
createFailedTrace(const FunctionHandle &Function, TraceError Err) {
  auto Trace = std::make_shared<FunctionTrace>(readTrace(Function, {}));
  Trace->FatalError = std::move(Err);
  return Trace;
}

static bool isComplete(ArrayRef<TraceSnapshot> Snapshots) {
  return !Snapshots.empty() && Snapshots.back().IsLast;
}

static TraceError getJobError(const TraceResult &Result) {
  if (!Result.SetupError.empty())
    return {TraceError::InvalidConfiguration,
            getFirstMessageLine(Result.SetupError)};
  if (!Result.InputError.empty())
    return {TraceError::InvalidInput, getFirstMessageLine(Result.InputError)};
  if (!Result.Failure)
    return {TraceError::InvalidInput,
            "LLVM generated no machine code for the function"};

  const JobFailure &Failure = *Result.Failure;
  if (Failure.Kind == JobFailure::Unavailable)
    return {TraceError::BackendUnavailable, Failure.formatMessage()};
  if (Failure.Kind == JobFailure::Exit && Result.Snapshots.empty())
    return {TraceError::InvalidConfiguration,
            getFirstMessageLine(Failure.Message)};
  return {TraceError::BackendFailure,
          getFirstMessageLine(Failure.formatMessage())};
}

/// Returns a handle for the pass-generated function \p Name. Its outlined
/// instructions come from the first of \p Callers that calls it: the origin of
/// the call, and the instructions that were folded into the call.
static FunctionHandle
createGeneratedFunctionHandle(StringRef Name, ArrayRef<Expansion> Callers) {
  FunctionHandle Result{.Name = Name.str(), .IsPassGenerated = true};
  for (const Expansion &Caller : Callers)
    for (const FunctionTrace::Step &Step : Caller.Trace->Steps) {
      if (!hasPassRole(Step.Pass, PassRole::MachineOutliner) ||
          !Caller.Trace->MIRDocument)
        continue;
      const Listing &Code = *Step.Code;
      for (auto [I, InstrOrigin] :
           llvm::zip(Code.ParsedBody.Instructions, Code.Origins)) {
        auto IsCallee = [&](const Operand &Op) {
          return Op.Text.split('@').second == Name;
        };
        if (!isSourceInstr(InstrOrigin) || llvm::none_of(I.Operands, IsCallee))
          continue;
        Result.SourceSection = Caller.Function.SourceSection;
        for (Origin SourceIdx = InstrOrigin;
             SourceIdx == InstrOrigin ||
             (SourceIdx < Code.Outcomes.size() &&
              Code.Outcomes[SourceIdx].DerivedInstrs.empty());
             ++SourceIdx)
          if (!Caller.Trace->SourceInstrs[SourceIdx].starts_with("DBG_"))
            Result.OutlinedInstrs.push_back(
                Caller.Trace->SourceInstrs[SourceIdx]);
        return Result;
      }
    }
  return Result;
}

namespace {

/// The result of a job, with its snapshots grouped by function.
struct JobOutput {
  TraceResult Result;
  /// The error for each function whose snapshots are incomplete.
  TraceError JobError;
  llvm::StringMap<std::vector<TraceSnapshot>> Snapshots;
  /// The names of the functions that passes created.
  std::vector<std::string> CreatedFunctionNames;
  /// The last function, if the job failed after completing all functions.
  const FunctionHandle *FinalizationErrorOwner = nullptr;
};

/// The traces from one job of the functions in one document. A trace points
/// into its document, so no other document may cache it.
struct CachedTraces {
  llvm::StringMap<std::shared_ptr<const FunctionTrace>> TracesByName;
  /// Whether passes created functions. Their traces are not cached.
  bool HasCreatedFunctions = false;
};

class Tracer {
public:
  Tracer(const SourceFile &File, const Configuration &Config,
         const AnalysisContext &Ctx)
      : File(File), Config(Config), Ctx(Ctx) {}

  /// Traces \p Functions together, unless the same job is cached. Returns only
  /// the expansion of \p Requested, or if that is null the result of run().
  std::vector<Expansion>
  runCached(ArrayRef<FunctionHandle> Functions, const PassPlan &Plan,
            const FunctionHandle *Requested = nullptr) const;
  /// Sets the plan of \p Exp, or else its trace, with the error that prevents
  /// planning.
  void assignPlan(Expansion &Exp, const TraceRequest &Request) const;

private:
  /// Returns one expansion for each of \p Functions, followed by one for each
  /// pass-generated function.
  std::vector<Expansion> run(TraceJob Job, ArrayRef<FunctionHandle> Functions,
                             const PassPlan &Plan) const;
  JobOutput runJob(TraceJob Job, ArrayRef<FunctionHandle> Functions,
                   const PassPlan &Plan) const;
  std::optional<TraceError> checkPassNames(const PassPlan &Plan) const;
  std::shared_ptr<const FunctionTrace>
  buildTrace(const FunctionHandle &Function,
             llvm::MutableArrayRef<TraceSnapshot> Snapshots,
             const PassPlan &Plan, const TraceResult &JobResult,
             const TraceError &IncompleteError) const;

  const SourceFile &File;
  const Configuration &Config;
  const AnalysisContext &Ctx;
};

} // namespace

std::optional<TraceError> Tracer::checkPassNames(const PassPlan &Plan) const {
  const auto KnownPasses = Ctx.LLVM->getNames(NameKind::Pass);
  for (const std::string &Pass : Plan.Passes)
    if (Ctx.LLVM->hasExactTables() && !llvm::binary_search(*KnownPasses, Pass))
      return TraceError{TraceError::InvalidConfiguration,
                        "unknown pass '" + Pass + "'" +
                            formatSpellingHint(Pass, *KnownPasses)};
  return std::nullopt;
}

std::shared_ptr<const FunctionTrace>
Tracer::buildTrace(const FunctionHandle &Function,
                   llvm::MutableArrayRef<TraceSnapshot> Snapshots,
                   const PassPlan &Plan, const TraceResult &JobResult,
                   const TraceError &IncompleteError) const {
  const bool IsComplete = isComplete(Snapshots);
  FunctionTrace Trace = readTrace(Function, Snapshots, JobResult);
  if (!IsComplete && !Trace.FatalError)
    Trace.FatalError = IncompleteError;
  if (Plan.RequestedSelector == Selector::FastISel &&
      Trace.UsedSelector == Selector::SelectionDAG)
    return createFailedTrace(Function, {TraceError::InvalidConfiguration,
                                        formatv("LLVM has no FastISel for {0}",
                                                Config.getTriple(File))});
  analyzeFailures(File, Function, Plan, Ctx, Trace);
  return std::make_shared<FunctionTrace>(std::move(Trace));
}

/// Whether running the verifier after each pass might stop the job earlier.
static bool mayHideVerifierError(const TraceResult &Result) {
  if (Result.Failure)
    return Result.Failure->Kind == JobFailure::Crash ||
           Result.Failure->Kind == JobFailure::Abort;
  return llvm::any_of(Result.Snapshots, [](const TraceSnapshot &Snapshot) {
    return !Snapshot.VerifierLog.empty();
  });
}

/// Whether llc finalizes the same module as a job for \p Functions does.
static bool isWholeModule(const SourceFile &File,
                          ArrayRef<FunctionHandle> Functions) {
  const size_t NumMachineFunctions = llvm::range_size(File.getFunctions());
  return Functions.size() >= NumMachineFunctions &&
         Functions.size() >= getIRFunctionHandles(File).size();
}

JobOutput Tracer::runJob(TraceJob Job, ArrayRef<FunctionHandle> Functions,
                         const PassPlan &Plan) const {
  Job.CancelFlag = Ctx.CancelFlag.get();
  TraceResult Result = Ctx.LLVM->runTraceJob(Job);
  if (Job.VerifiesOnlySnapshots && Job.RunPipeline &&
      mayHideVerifierError(Result)) {
    Job.VerifiesOnlySnapshots = false;
    Result = Ctx.LLVM->runTraceJob(Job);
  }
  TraceError JobError = getJobError(Result);
  if (!Result.SetupError.empty())
    JobError = checkPassNames(Plan).value_or(JobError);
  llvm::StringMap<std::vector<TraceSnapshot>> Snapshots;
  for (const FunctionHandle &Function : Functions)
    Snapshots.try_emplace(Function.Name);
  std::vector<std::string> CreatedFunctionNames;
  for (TraceSnapshot &Snapshot : Result.Snapshots) {
    if (!Snapshots.contains(Snapshot.Function))
      CreatedFunctionNames.push_back(Snapshot.Function);
    Snapshots[Snapshot.Function].push_back(std::move(Snapshot));
  }

  // An error during module finalization is reported on the last function.
  const bool HasFinalizationError =
      (Result.Failure || !Result.Errors.empty()) &&
      llvm::all_of(
          Snapshots,
          [](const auto &Entry) { return isComplete(Entry.second); }) &&
      isWholeModule(File, Functions);
  return {std::move(Result), std::move(JobError), std::move(Snapshots),
          std::move(CreatedFunctionNames),
          HasFinalizationError ? &Functions.back() : nullptr};
}

std::vector<Expansion> Tracer::run(TraceJob Job,
                                   ArrayRef<FunctionHandle> Functions,
                                   const PassPlan &Plan) const {
  const TraceResult EmptyResult;
  std::vector<Expansion> Expansions;
  auto AddExpansion = [&](const FunctionHandle &Function, JobOutput &Output) {
    std::vector<TraceSnapshot> &FunctionSnapshots =
        Output.Snapshots[Function.Name];
    const TraceResult &JobResult =
        !isComplete(FunctionSnapshots) ||
                Output.FinalizationErrorOwner == &Function
            ? Output.Result
            : EmptyResult;
    Expansions.push_back({Function, Plan,
                          buildTrace(Function, FunctionSnapshots, Plan,
                                     JobResult, Output.JobError)});
  };

  JobOutput BatchOutput = runJob(std::move(Job), Functions, Plan);
  runWithRetries(
      Functions, [&](ArrayRef<FunctionHandle> JobFunctions) -> JobProgress {
        const ArrayRef<FunctionHandle> FinishedFunctions =
            JobFunctions.take_while([&](const FunctionHandle &Function) {
              return isComplete(BatchOutput.Snapshots[Function.Name]) ||
                     Functions.size() == 1 || Ctx.isCancelled();
            });
        for (const FunctionHandle &Function : FinishedFunctions)
          AddExpansion(Function, BatchOutput);
        // Another function in the batch may have caused the failure, so retry
        // this one alone.
        if (!FinishedFunctions.empty() || JobFunctions.size() > 1)
          return {.FinishedCount = FinishedFunctions.size(), .NextJobSize = 1};
        JobOutput RetryOutput = runJob(createTraceJob(File, JobFunctions, Plan),
                                       JobFunctions, Plan);
        AddExpansion(JobFunctions.front(), RetryOutput);
        return {.FinishedCount = 1, .NextJobSize = 1};
      });
  for (const std::string &Name : BatchOutput.CreatedFunctionNames)
    AddExpansion(createGeneratedFunctionHandle(Name, Expansions), BatchOutput);
  return Expansions;
}

/// Returns the expansions of all of \p Functions, or none on any cache miss.
static std::vector<Expansion>
findCachedTraces(CacheKey Key, ArrayRef<FunctionHandle> Functions,
                 const PassPlan &Plan, bool NeedsCreatedFunctions) {
  std::vector<Expansion> Expansions;
  for (const FunctionHandle &Function : Functions) {
    const auto Cached =
        (*Function.SourceSection)->getCache().find<CachedTraces>(Key);
    if (!Cached || !Cached->TracesByName.contains(Function.Name) ||
        (NeedsCreatedFunctions && Cached->HasCreatedFunctions))
      return {};
    Expansions.push_back(
        {Function, Plan, Cached->TracesByName.at(Function.Name)});
  }
  return Expansions;
}

static void storeTraces(CacheKey Key, ArrayRef<Expansion> Expansions,
                        bool HasCreatedFunctions) {
  llvm::SmallDenseMap<const Document *, CachedTraces> TracesByDocument;
  for (const Expansion &Entry : Expansions) {
    const std::optional<TraceError> &FatalError = Entry.Trace->FatalError;
    if (Entry.Function.IsPassGenerated ||
        (FatalError && FatalError->Kind == TraceError::BackendUnavailable))
      continue;
    CachedTraces &Traces =
        TracesByDocument[Entry.Function.SourceSection->Doc.get()];
    Traces.TracesByName[Entry.Function.Name] = Entry.Trace;
    Traces.HasCreatedFunctions = HasCreatedFunctions;
  }
  for (auto &[Doc, Traces] : TracesByDocument)
    Doc->getCache().store(Key, std::move(Traces));
}

std::vector<Expansion>
Tracer::runCached(ArrayRef<FunctionHandle> Functions, const PassPlan &Plan,
                  const FunctionHandle *Requested) const {
  TraceJob Job = createTraceJob(File, Functions, Plan);
  // The key identifies the whole job: a function's trace from a batch can
  // differ from its trace alone, for example in the numbers of its labels.
  const CacheKey Key(Ctx.LLVM->getIdentityHash(), Job.Text, Job.Flags,
                     Job.Passes, Job.SnapshotPasses, Job.PrecedingFunctions,
                     Job.IsForHover, Job.RunPipeline, Job.SnapshotEveryPass,
                     Plan.RequestedSelector, Job.CheckOutput, Job.StackDepth,
                     llvm::map_range(Functions,
                                     [](const FunctionHandle &Function) {
                                       return StringRef(Function.Name);
                                     }),
                     Requested && Functions.size() > 1
                         ? StringRef(Requested->Name)
                         : StringRef());
  std::vector<Expansion> Expansions =
      findCachedTraces(Key, Requested ? ArrayRef(*Requested) : Functions, Plan,
                       /*NeedsCreatedFunctions=*/!Requested);
  if (!Expansions.empty())
    return Expansions;

  Expansions = run(std::move(Job), Functions, Plan);
  const bool HasCreatedFunctions = Expansions.size() > Functions.size();
  if (Requested)
    llvm::erase_if(Expansions, [&](const Expansion &Result) {
      return Result.Function.Name != Requested->Name;
    });
  if (!Ctx.isCancelled())
    storeTraces(Key, Expansions, HasCreatedFunctions);
  return Expansions;
}

void Tracer::assignPlan(Expansion &Exp, const TraceRequest &Request) const {
  auto SetError = [&](TraceError PlanError) {
    Exp.Trace = createFailedTrace(Exp.Function, std::move(PlanError));
  };
  const FunctionHandle &Function = Exp.Function;
  if (hasUnterminatedComment(Function))
    SetError({TraceError::InvalidInput,
              "the function has an unterminated /* comment"});
  else if (!Function.isIR() &&
           File.findFunction(Function.Name) != Function.SourceSection)
    SetError({TraceError::InvalidInput,
              "redefinition: an earlier machine function has the same name"});
  else if (llvm::Error Err =
               createPassPlan(File, Function, Config, Request, Ctx)
                   .moveInto(Exp.Plan))
    SetError({TraceError::InvalidConfiguration, toString(std::move(Err))});
}

/// Returns all functions of \p File that can be in one job with \p Function.
static std::vector<FunctionHandle>
getModuleFunctions(const SourceFile &File, const FunctionHandle &Function) {
  std::vector<FunctionHandle> Functions =
      Function.isIR() ? getIRFunctionHandles(File) : getFunctionHandles(File);
  llvm::erase_if(Functions, [&](const FunctionHandle &Candidate) {
    return hasUnterminatedComment(Candidate) ||
           (!Candidate.isIR() &&
            File.findFunction(Candidate.Name) != Candidate.SourceSection);
  });
  return Functions;
}

Expansion expandFunction(const SourceFile &File, const FunctionHandle &Function,
                         const Configuration &Config,
                         const TraceRequest &Request,
                         const AnalysisContext &Ctx) {
  const Tracer Runner(File, Config, Ctx);
  Expansion Exp{Function};
  Runner.assignPlan(Exp, Request);
  if (Exp.Trace)
    return Exp;

  const std::vector<FunctionHandle> JobFunctions =
      Exp.Plan.needsWholeModule() ? getModuleFunctions(File, Function)
                                  : std::vector{Function};
  Exp.Trace = Runner.runCached(JobFunctions, Exp.Plan, &Function).back().Trace;
  return Exp;
}

std::vector<Expansion> expandFunctions(const SourceFile &File,
                                       ArrayRef<FunctionHandle> Functions,
                                       const Configuration &Config,
                                       const TraceRequest &Request,
                                       const AnalysisContext &Ctx) {
  const Tracer Runner(File, Config, Ctx);
  std::vector<Expansion> Expansions;
  for (const FunctionHandle &Function : Functions)
    Runner.assignPlan(Expansions.emplace_back(Expansion{Function}), Request);

  std::vector<Expansion *> PendingExpansions;
  for (Expansion &Entry : Expansions)
    if (!Entry.Trace)
      PendingExpansions.push_back(&Entry);
  // Functions that depend on the rest of the module must stay in one batch.
  auto GetByteCount = [](const Expansion *Entry) -> size_t {
    return Entry->Function.isIR() || Entry->Plan.needsWholeModule()
               ? 0
               : (*Entry->Function.SourceSection)->getText().size();
  };
  auto HaveSamePlan = [](const Expansion *A, const Expansion *B) {
    return A->Plan == B->Plan;
  };
  // Indexed by the index in PendingExpansions of each batch's first function.
  std::vector<std::vector<Expansion>> CreatedFunctions(
      PendingExpansions.size());
  forEachBatch<Expansion *>(
      Ctx, PendingExpansions, {MaxBatchBytes, GetByteCount, HaveSamePlan},
      [&](ArrayRef<Expansion *> Batch) {
        std::vector<FunctionHandle> JobFunctions;
        for (const Expansion *Entry : Batch)
          JobFunctions.push_back(Entry->Function);
        std::vector<Expansion> Results =
            Runner.runCached(JobFunctions, Batch.front()->Plan);
        for (auto [Entry, Result] : llvm::zip_first(Batch, Results))
          Entry->Trace = std::move(Result.Trace);
        llvm::append_range(
            CreatedFunctions[Batch.data() - PendingExpansions.data()],
            llvm::drop_begin(Results, Batch.size()));
      });

  for (const std::vector<Expansion> &BatchExpansions : CreatedFunctions)
    llvm::append_range(Expansions, BatchExpansions);
  return Expansions;
}

} // namespace mirls
