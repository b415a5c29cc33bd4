#include "mirlib/backend/Trace.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/LoadedModule.h"
#include "selectors/embedded/stacks/StackRecorder.h"
#include "selectors/embedded/suspects/InstrWarnings.h"
#include "selectors/embedded/trace/ObservedPasses.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceJob::Function, Name, VerifyAfterParsing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceJob, Purpose, Flags, IsMIR, Functions,
                                   Passes, RunPipeline, CheckOutput,
                                   SnapshotPasses, SnapshotEveryPass,
                                   VerifiesOnlySnapshots, PrecedingFunctions,
                                   KeptIRInstructions, StackDepth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassName, Name, Title, IsMachinePass)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelectionFailure, Reason, FailingInstrTag,
                                   Action, NewType, ExpectedBanks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecoverableError, Message, PassContext)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FastISelFallback, InstrTag, CauseTag)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpillRecord, InstrIndex, Kind, ValueTag,
                                   IsConstant, RegisterClass, LiveCount,
                                   AllocatableCount, CallTags)

/// A snapshot has many records, so each is one flat array and not an object.
static void to_json(nlohmann::json &Array, const InstrRecord &Record) {
  Array = nlohmann::json::array_t{Record.InstrIndex, Record.IsInferred,
                                  Record.RestoredTag, Record.Parents.size()};
  for (uint32_t Number : concat<const uint32_t>(Record.Parents, Record.Users))
    Array.push_back(Number);
}

static void from_json(const nlohmann::json &Array, InstrRecord &Record) {
  constexpr size_t HeaderSize = 4;
  Array.at(0).get_to(Record.InstrIndex);
  Array.at(1).get_to(Record.IsInferred);
  Array.at(2).get_to(Record.RestoredTag);
  const size_t ParentsEnd = HeaderSize + Array.at(3).get<size_t>();
  for (size_t I = HeaderSize; I < Array.size(); ++I)
    (I < ParentsEnd ? Record.Parents : Record.Users).push_back(Array[I]);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceSnapshot, Function, Pass, Form, Tags,
                                   HasRecords, Records, Spills, PrintedInput,
                                   IsLast, ISelFailure, VerifierLog, BlockIds,
                                   NumNewFixedSlots, Errors, UsedFastISel,
                                   FastISelMissedArguments, Fallbacks, Warnings,
                                   CommentMarker, CPU, Latencies, EventLog)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetFeature, Name, ImpliedFeatures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceResult, SetupError, InputError,
                                   Pipeline, Features, Errors)

static std::vector<TargetFeature> listFeatures(const TargetMachine &Target) {
  ArrayRef<SubtargetFeatureKV> AllFeatures =
      compat::getMCSubtargetInfo(Target).getAllProcessorFeatures();
  std::vector<TargetFeature> Features;
  for (const SubtargetFeatureKV &Feature : AllFeatures) {
    FeatureBitset ImpliedBits = Feature.Implies.getAsBitset();
    for (FeatureBitset PreviousBits;
         std::exchange(PreviousBits, ImpliedBits) != ImpliedBits;)
      for (const SubtargetFeatureKV &Other : AllFeatures)
        if (ImpliedBits[Other.Value])
          ImpliedBits |= Other.Implies.getAsBitset();
    Features.push_back({compat::getKey(Feature)});
    for (const SubtargetFeatureKV &Other : AllFeatures)
      if (ImpliedBits[Other.Value])
        Features.back().ImpliedFeatures.emplace_back(compat::getKey(Other));
  }
  return Features;
}

static Error executeTraceJob(const TraceJob &Job, Session &S,
                             JobContext &Context, TraceResult &Result) {
  if (Job.Purpose == TraceJob::ListPipeline)
    return listPipelinePasses(S).moveInto(Result.Pipeline);
  if (Job.Purpose == TraceJob::ListFeatures) {
    Result.Features = listFeatures(S.getTargetMachine());
    return Error::success();
  }

  raw_string_ostream ErrorStream(Result.InputError);
  if (!Job.IsMIR && !S.verifyIR(ErrorStream))
    return Error::success();
  S.applyFunctionFlags();
  startRecordingStacks(Job.StackDepth);

  TraceRecorder Recorder([&](const TraceSnapshot &Snap) {
    Context.sendPartialResult(Snap, Snap.Text);
  });
  if (Job.CheckOutput)
    Recorder.enableOutputChecks();
  Error Err = runObservedPasses(S, Job, Recorder);
  Result.Errors = Recorder.takeErrors();
  return Err;
}

static Message runTrace(const Message &Request, JobContext &Context) {
  auto Job = Request.Data.get<TraceJob>();
  Job.Flags.setFlag("mir-debug-loc", "false");
  // By default, LLVM drops both locations when it merges two different ones.
  Job.Flags.setFlag("pick-merged-source-locations");
  if (Job.Flags.hasFlag("passes"))
    Job.Flags.setFlag("disable-verify");
  const IgnoredFlags &Ignored = applyFlags(Job.Flags);
  TraceResult Result;
  if (!Ignored.Rejected.empty()) {
    Result.SetupError = formatInvalidValueError(Ignored.Rejected.front());
    return {Result, ""};
  }

  std::vector<ParserError> Errors;
  Session S(createParserErrorCollector(Errors));
  if (S.parseIR({"<input>", Request.Text, Job.IsMIR})) {
    if (Error Err = executeTraceJob(Job, S, Context, Result))
      Result.SetupError = toString(std::move(Err));
  } else {
    Result.SetupError = S.getSetupError();
    Result.InputError = S.getIRError().getMessage();
  }
  if (!Errors.empty())
    Result.InputError = Errors.front().Message;
  return {Result, ""};
}

static TraceResult readResult(WorkerOutcome Outcome) {
  TraceResult Result;
  if (!Outcome.Failure) {
    Outcome.Reports.back().Data.get_to(Result);
    Outcome.Reports.pop_back();
  }
  Result.Failure = std::move(Outcome.Failure);
  if (Result.Failure)
    Result.Log = std::move(Outcome.Stderr);
  for (Message &Report : Outcome.Reports) {
    Report.Data.get_to(Result.Snapshots.emplace_back());
    Result.Snapshots.back().Text = std::move(Report.Text);
  }
  return Result;
}

TraceResult EmbeddedBackend::runTraceJob(const TraceJob &Job) {
  const auto GetTimeout =
      Job.IsForHover ? limits::getHoverTimeout : limits::getPassTimeout;
  return Pool->run({runTrace, Job, Job.Text, GetTimeout(Job.Text.size()),
                    /*SharingKey=*/std::nullopt,
                    /*MergeStderr=*/false, Job.CancelFlag},
                   readResult);
}

} // namespace mirls
