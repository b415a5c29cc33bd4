#include "mirlib/trace/MissingFeature.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/trace/DefaultPipeline.h"

namespace mirls {

/// A target has hundreds of features, and each trial builds a subtarget.
constexpr size_t FeaturesPerTrial = 16;

namespace {

struct MissingFeatures {
  std::vector<std::string> Names;
};

class FeatureSearch {
public:
  FeatureSearch(const SourceFile &File, const Expansion &Exp,
                const TraceError &Err, const AnalysisContext &Ctx);

  CacheKey getCacheKey() const {
    return CacheKey(Job.Text, Job.Flags, Ctx.LLVM->getIdentityHash(),
                    Err.FailingInstr);
  }
  std::vector<std::string> run();
  bool isInterrupted() const {
    return WasBackendUnavailable || Ctx.isCancelled();
  }

private:
  enum TrialResult { FixesFailure, Reproduces, Inconclusive };

  TrialResult runTrial(ArrayRef<TargetFeature> Features);
  const TargetFeature *findFirstFixingFeature(ArrayRef<TargetFeature> Features);

  const SourceFile &File;
  const FunctionHandle &Function;
  const TraceError &Err;
  const AnalysisContext &Ctx;
  TraceJob Job;
  bool WasBackendUnavailable = false;
};

} // namespace

FeatureSearch::FeatureSearch(const SourceFile &File, const Expansion &Exp,
                             const TraceError &Err, const AnalysisContext &Ctx)
    : File(File), Function(Exp.Function), Err(Err), Ctx(Ctx),
      Job(createTraceJob(File, Function, Exp.Plan)) {
  const bool IsDAGFailure = Err.isDAGSelectionFailure();
  if (!IsDAGFailure)
    Job.Flags.setFlag("global-isel-abort", "1");
  Job.Flags.eraseFlag("verify-machineinstrs");
  Job.CancelFlag = Ctx.CancelFlag.get();
  Job.SnapshotPasses.clear();
  Job.SnapshotEveryPass = false;
  // If one of the RUN line's passes failed, later passes need not run.
  if (Exp.Trace->Steps.size() <= Exp.Plan.NumRunLinePasses) {
    Job.Flags = Job.Flags.dropPassFlags();
    Job.RunPipeline = false;
  } else if (Job.RunPipeline && !Job.Flags.hasFlag("stop-before") &&
             !Job.Flags.hasFlag("stop-after")) {
    Job.Flags.setFlag("stop-after",
                      findPassName(IsDAGFailure ? PassRole::FinalizeISel
                                                : PassRole::InstructionSelect,
                                   File, {Exp.Plan.Flags}, Ctx));
  }
}

FeatureSearch::TrialResult
FeatureSearch::runTrial(ArrayRef<TargetFeature> Features) {
  TraceJob TrialJob = Job;
  for (const TargetFeature &Feature : Features)
    TrialJob.Flags.addFlag("mattr", "+" + Feature.Name);
  TraceResult Result = Ctx.LLVM->runTraceJob(TrialJob);
  WasBackendUnavailable |=
      Result.Failure && Result.Failure->Kind == JobFailure::Unavailable;
  if (Result.Snapshots.empty() ||
      (!Result.Snapshots.back().IsLast && !Result.Failure))
    return Inconclusive;
  const FunctionTrace Trace = readTrace(Function, Result.Snapshots, Result);
  if (!Trace.FatalError)
    return Trace.hasFailed() ? Inconclusive : FixesFailure;
  const TraceError &TrialError = *Trace.FatalError;
  if (TrialError.Kind != Err.Kind)
    return Inconclusive;
  if (Err.isDAGSelectionFailure()) {
    if (TrialError.Signature == Err.Signature)
      return Reproduces;
    // A failure on a different instruction means that this one was selected;
    // the other needs a different feature.
    return TrialError.isDAGSelectionFailure() && TrialError.FailingInstr &&
                   Err.FailingInstr &&
                   TrialError.FailingInstr != Err.FailingInstr
               ? FixesFailure
               : Inconclusive;
  }
  // The legalizer and the instruction selector visit instructions bottom-up.
  if (TrialError.FailingInstr == Err.FailingInstr)
    return Reproduces;
  return TrialError.FailingInstr && TrialError.FailingInstr < Err.FailingInstr
             ? FixesFailure
             : Inconclusive;
}

const TargetFeature *
FeatureSearch::findFirstFixingFeature(ArrayRef<TargetFeature> Features) {
  if (Features.empty() || isInterrupted())
    return nullptr;
  if (Features.size() <= FeaturesPerTrial) {
    const TrialResult Result = runTrial(Features);
    if (Result == Reproduces || Features.size() == 1)
      return Result == FixesFailure ? &Features.front() : nullptr;
  }
  const size_t SplitIndex = Features.size() > FeaturesPerTrial
                                ? FeaturesPerTrial
                                : Features.size() / 2;
  const TargetFeature *FirstMatch =
      findFirstFixingFeature(Features.take_front(SplitIndex));
  return FirstMatch ? FirstMatch
                    : findFirstFixingFeature(Features.drop_front(SplitIndex));
}

std::vector<std::string> FeatureSearch::run() {
  std::vector<TargetFeature> Features =
      Ctx.LLVM
          ->runTraceJob(
              createTargetQueryJob(TraceJob::ListFeatures, File, {Job.Flags}))
          .Features;
  WasBackendUnavailable |= Features.empty();
  llvm::stable_sort(
      Features, [](const TargetFeature &A, const TargetFeature &B) {
        return A.ImpliedFeatures.size() < B.ImpliedFeatures.size();
      });
  const TargetFeature *MinimalFeature = findFirstFixingFeature(Features);
  if (!MinimalFeature)
    return {};

  std::vector<std::string> Names = {MinimalFeature->Name};
  auto ImpliesMinimalFeature = [&](const TargetFeature &Feature) {
    return llvm::is_contained(Feature.ImpliedFeatures, MinimalFeature->Name);
  };
  // An intrinsic is often available in either of two independent extensions.
  if (Err.isDAGSelectionFailure()) {
    std::vector<TargetFeature> Candidates;
    llvm::copy_if(
        llvm::drop_begin(Features, MinimalFeature - Features.data() + 1),
        std::back_inserter(Candidates), [&](const TargetFeature &Candidate) {
          return Candidate.ImpliedFeatures.size() ==
                     MinimalFeature->ImpliedFeatures.size() &&
                 !ImpliesMinimalFeature(Candidate);
        });
    if (const TargetFeature *Alternative = findFirstFixingFeature(Candidates))
      return {MinimalFeature->Name, Alternative->Name};
  }
  auto SupersetIt = llvm::find_if(Features, ImpliesMinimalFeature);
  if (SupersetIt != Features.end() && runTrial(*SupersetIt) == FixesFailure)
    Names.push_back(SupersetIt->Name);
  return Names;
}

std::vector<std::string> findMissingFeatures(const SourceFile &File,
                                             const Expansion &Exp,
                                             const TraceError &Err,
                                             const AnalysisContext &Ctx) {
  FeatureSearch Search(File, Exp, Err, Ctx);
  const ResultCache &Cache = (*Exp.Function.SourceSection)->getCache();
  if (auto Cached = Cache.find<MissingFeatures>(Search.getCacheKey()))
    return Cached->Names;
  std::vector<std::string> Names = Search.run();
  if (!Search.isInterrupted())
    Cache.store(Search.getCacheKey(), MissingFeatures{Names});
  return Names;
}

} // namespace mirls
