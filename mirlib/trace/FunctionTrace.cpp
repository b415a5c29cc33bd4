#include "mirlib/trace/FunctionTrace.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/support/Diff.h"
#include "mirlib/trace/Derivations.h"
#include "mirlib/trace/FailureReader.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

SmallVector<const TraceError *> FunctionTrace::getErrors() const {
  SmallVector<const TraceError *> Errors(
      llvm::make_pointer_range(NonFatalErrors));
  if (FatalError)
    Errors.push_back(&*FatalError);
  return Errors;
}

bool FunctionTrace::hasFailed() const {
  return FatalError ||
         llvm::any_of(NonFatalErrors, std::mem_fn(&TraceError::isPassError));
}

bool FunctionTrace::hasStoppedWithinPasses(size_t PassCount) const {
  return FatalError && (FatalError->isPassError() ? FatalError->StepIndex
                                                  : Steps.size()) <= PassCount;
}

std::string FunctionTrace::getInstrText(const Listing &Code,
                                        uint32_t Index) const {
  if (Code.isAssembly())
    return Code.AsmInstrs[Index]->Text;
  if (Code.isMIR())
    return Names.restoreNames(Code.ParsedBody.Instructions[Index].Text, Code);
  return (Code.isTransformedIR() ? Code.IRInstrs : SourceInstrs)[Index].str();
}

std::string FunctionTrace::getInstrTextWithDebugLoc(const Listing &Code,
                                                    uint32_t Index) const {
  StringRef DebugLoc;
  if (MIRDocument && Code.isMIR() && isSourceInstr(Code.LocationOrigins[Index]))
    DebugLoc = MIRDocument->getBody()
                   .Instructions[Code.LocationOrigins[Index]]
                   .getDebugLocation();
  if (DebugLoc.empty())
    return getInstrText(Code, Index);

  const Instruction &I = Code.ParsedBody.Instructions[Index];
  StringRef Prefix = I.Text;
  if (!I.MemoryOperands.empty())
    Prefix = sliceBetween(Prefix.begin(), I.MemoryOperands.begin()).rtrim(": ");
  return Names.restoreNames(Prefix, Code) +
         (Prefix.end() == I.Opcode.end() ? " " : ", ") + DebugLoc.str() +
         Names.restoreNames(I.Text.drop_front(Prefix.size()), Code);
}

/// Maps each line of \p Outline to its index in \p SourceInstrs. The two lists
/// differ where LLVM's parser auto-upgrades an old intrinsic.
static std::vector<Origin> alignOutline(StringRef Outline,
                                        ArrayRef<StringRef> SourceInstrs) {
  SmallVector<StringRef> OutlineLines;
  Outline.split(OutlineLines, '\n', -1, /*KeepEmpty=*/false);
  std::vector<StringRef> SourceEntries;
  for (StringRef Text : SourceInstrs)
    SourceEntries.push_back(getIROutlineEntry(Text));

  const std::vector<LineChange> Changes =
      SourceEntries.size() == OutlineLines.size()
          ? std::vector<LineChange>()
          : diffLines(SourceEntries, OutlineLines);
  std::vector<Origin> Origins(OutlineLines.size());
  for (auto [Source, Line] : getCommonLines(Changes, OutlineLines.size()))
    Origins[Line] = Source;
  for (const LineChange &Change : Changes)
    for (uint32_t Line : llvm::seq(Change.NewBegin, Change.NewEnd))
      Origins[Line] =
          std::min<Origin>(Change.OldBegin, SourceInstrs.size() - 1);
  return Origins;
}

/// Returns the origins of an outlined function's instructions. The outliner
/// preserves their order, but adds a frame and may convert a call to a tail
/// call.
static std::vector<Origin> matchOutlined(const Body &Code,
                                         std::vector<StringRef> &SourceInstrs) {
  std::vector<Origin> Origins;
  Origin NextSource = 0;
  for (const Instruction &I : Code.Instructions) {
    const bool MatchesNextSource =
        NextSource < SourceInstrs.size() &&
        I.Flags.contains("frame-") ==
            SourceInstrs[NextSource].contains("frame-") &&
        (SourceInstrs[NextSource].contains(I.Opcode) ||
         (NextSource + 1 == SourceInstrs.size() &&
          &I == &Code.Instructions.back()));
    Origins.push_back(MatchesNextSource                 ? NextSource++
                      : I.Flags.contains("frame-setup") ? origin::Prologue
                      : NextSource > 0 && NextSource == SourceInstrs.size()
                          ? origin::Epilogue
                          : origin::Added);
  }
  SourceInstrs.resize(NextSource);
  return Origins;
}

namespace {

class TraceReader {
public:
  explicit TraceReader(const FunctionHandle &Function) : Function(Function) {
    Trace.Name = Function.Name;
    Trace.SourceInstrs = Function.getInstructions();
    if (!Function.IsPassGenerated && !Function.isIR())
      Trace.MIRDocument = Function.SourceSection->Doc.get();
  }

  void readSnapshot(TraceSnapshot Snapshot);
  void readJobResult(const TraceResult &JobResult);

  FunctionTrace Trace;

private:
  const Listing &getCurrentListing() const { return *Trace.Steps.back().Code; }
  void collectDerivedInstrs(Listing &NewListing) const;
  std::unique_ptr<DataFlow> createDataFlow(const Listing &Code) const;

  bool readInput(Listing &Input);
  void readPassOutput(Listing &NewListing);
  void readAssembly(Listing &NewListing);
  void recordSelector(const Listing &SelectedListing);
  void recordISelFailure(const Listing &Code);
  void recordErrors(ArrayRef<RecoverableError> Errors);
  FailureReader createFailureReader() const {
    return {Trace,
            [this](uint32_t Tag) { return Tags.lookup(Tag).InstrOrigin; }};
  }

  const FunctionHandle &Function;
  TagTable Tags;
  /// The data flow of getCurrentListing().
  std::unique_ptr<DataFlow> CurrentFlow;
  /// Owns the listings that were removed from Trace.Steps but that Tags
  /// still points to.
  std::vector<std::shared_ptr<const Listing>> DiscardedListings;
};

} // namespace

void TraceReader::collectDerivedInstrs(Listing &NewListing) const {
  NewListing.Outcomes.resize(Trace.SourceInstrs.size());
  for (auto [I, InstrOrigin] : llvm::enumerate(NewListing.Origins))
    if (isSourceInstr(InstrOrigin))
      NewListing.Outcomes[InstrOrigin].DerivedInstrs.push_back(I);
}

std::unique_ptr<DataFlow>
TraceReader::createDataFlow(const Listing &Code) const {
  if (Code.isMIR())
    return std::make_unique<DataFlow>(Code.ParsedBody);
  if (Code.isTransformedIR())
    return std::make_unique<DataFlow>(Code.IRDefinition, Code.IRInstrs);
  return std::make_unique<DataFlow>(*Function.IRDefinition, Trace.SourceInstrs);
}

bool TraceReader::readInput(Listing &Input) {
  const size_t NumPrintedInstrs = Input.ParsedBody.Instructions.size();
  if (Input.isMIR() != !Function.isIR() ||
      (Trace.MIRDocument && NumPrintedInstrs != Trace.SourceInstrs.size()))
    return false;
  llvm::append_range(Input.Origins,
                     llvm::seq<Origin>(Trace.SourceInstrs.size()));
  if (Function.IsPassGenerated)
    Input.Origins = matchOutlined(Input.ParsedBody, Trace.SourceInstrs);
  Input.LocationOrigins = Input.Origins;
  Input.Derivations.resize(Input.Origins.size());
  collectDerivedInstrs(Input);
  if (Trace.MIRDocument)
    Trace.Names = UserNames(*Trace.MIRDocument, Input);
  if (Input.isMIR())
    Tags.addListing(Input);
  else
    for (Origin Source : alignOutline(Input.Snapshot.Text, Trace.SourceInstrs))
      Tags.addInstr(Input, Source);
  return true;
}

void TraceReader::recordSelector(const Listing &SelectedListing) {
  const TraceSnapshot &Snapshot = SelectedListing.Snapshot;
  const bool IsGlobalISel =
      Snapshot.ISelFailure ||
      hasPassRole(Snapshot.Pass, PassRole::IRTranslator) ||
      llvm::any_of(SelectedListing.ParsedBody.Instructions,
                   std::mem_fn(&Instruction::isGeneric)) ||
      StringRef(Snapshot.Text).contains("\nlegalized:       true");
  Trace.UsedSelector = IsGlobalISel            ? Selector::GlobalISel
                       : Snapshot.UsedFastISel ? Selector::FastISel
                                               : Selector::SelectionDAG;
  if (Snapshot.FastISelMissedArguments)
    Trace.FastISelFallbacks[0] = 0;
  for (const FastISelFallback &Fallback : Snapshot.Fallbacks)
    if (const Origin InstrOrigin = Tags.lookup(Fallback.InstrTag).InstrOrigin;
        isSourceInstr(InstrOrigin))
      Trace.FastISelFallbacks[InstrOrigin] =
          Tags.lookup(Fallback.CauseTag).InstrOrigin;
}

void TraceReader::readPassOutput(Listing &NewListing) {
  const Listing &OldListing = getCurrentListing();
  if (!OldListing.isMIR() && NewListing.isMIR())
    recordSelector(NewListing);
  if (!CurrentFlow)
    CurrentFlow = createDataFlow(OldListing);
  std::unique_ptr<DataFlow> NewFlow = createDataFlow(NewListing);
  Transition Step{*CurrentFlow, *NewFlow, OldListing.Origins};
  Step.LowersFrame = getStageForPass(NewListing.Snapshot.Pass) == Stage::Frame;
  deriveInstrs(Step, Tags, Trace.Names, OldListing, NewListing);
  collectDerivedInstrs(NewListing);
  classifyErasedInstrs(Step, NewListing.Derivations, OldListing.Outcomes,
                       NewListing.Outcomes);
  propagateFolds(OldListing.Outcomes, NewListing.Outcomes);
  Tags.addListing(NewListing);
  CurrentFlow = std::move(NewFlow);
}

void TraceReader::readAssembly(Listing &NewListing) {
  const Listing &OldListing = getCurrentListing();
  deriveAssembly(Tags, OldListing, NewListing);
  collectDerivedInstrs(NewListing);
  // The AsmPrinter emits a bundle that was not unpacked under a single tag.
  Origin BundleOrigin = origin::Added;
  for (auto [I, InstrOrigin] :
       llvm::zip(OldListing.ParsedBody.Instructions, OldListing.Origins)) {
    if (!I.IsInsideBundle)
      BundleOrigin = InstrOrigin;
    else if (isSourceInstr(InstrOrigin) &&
             NewListing.Outcomes[InstrOrigin].DerivedInstrs.empty() &&
             isSourceInstr(BundleOrigin) &&
             !NewListing.Outcomes[BundleOrigin].DerivedInstrs.empty())
      NewListing.Outcomes[InstrOrigin].FoldTargets = {BundleOrigin};
  }
  propagateFolds(OldListing.Outcomes, NewListing.Outcomes);
}

void TraceReader::recordISelFailure(const Listing &Code) {
  const SelectionFailure &ISelFailure = *Code.Snapshot.ISelFailure;
  TraceError Err{
      TraceError::GlobalISelFailed, ISelFailure.Reason, {}, ISelFailure};
  const TaggedInstr FailingInstr = Tags.lookup(ISelFailure.FailingInstrTag);
  if (isSourceInstr(FailingInstr.InstrOrigin))
    Err.FailingInstr = FailingInstr.InstrOrigin;
  if (FailingInstr.Code && FailingInstr.Code->isMIR())
    Err.Message +=
        ": " + Trace.getInstrText(*FailingInstr.Code, FailingInstr.Index);
  if (Code.Snapshot.IsLast)
    Trace.FatalError = std::move(Err);
  else
    Trace.NonFatalErrors.push_back(std::move(Err));
}

void TraceReader::recordErrors(ArrayRef<RecoverableError> Errors) {
  for (const RecoverableError &Error : Errors)
    Trace.NonFatalErrors.emplace_back(createFailureReader().readError(Error))
        .StepIndex = Trace.Steps.size();
}

void TraceReader::readJobResult(const TraceResult &JobResult) {
  if (Trace.FatalError || Trace.Steps.empty())
    return;
  recordErrors(JobResult.Errors);
  if (!JobResult.Failure || JobResult.Failure->Kind == JobFailure::Unavailable)
    return;
  Trace.FatalError =
      createFailureReader().readFailure(*JobResult.Failure, JobResult.Log);
  Trace.FatalError->StepIndex = Trace.Steps.size();
}

void TraceReader::readSnapshot(TraceSnapshot Snapshot) {
  auto NewListing = std::make_shared<Listing>(std::move(Snapshot));
  const TraceSnapshot &StoredSnapshot = NewListing->Snapshot;
  if (Trace.Steps.empty()) {
    if (StoredSnapshot.Form == TraceSnapshot::Invalid)
      Trace.FatalError = {TraceError::InvalidInput,
                          "LLVM's verifier rejects the input function"};
    else if (!readInput(*NewListing))
      Trace.FatalError = {
          TraceError::InvalidInput,
          formatv("'{0}': LLVM parsed {1} instructions, but mirls parsed {2}",
                  Function.Name, NewListing->ParsedBody.Instructions.size(),
                  Trace.SourceInstrs.size())};
    else
      Trace.Steps.push_back({{}, NewListing});
    if (!Trace.FatalError)
      recordErrors(StoredSnapshot.Errors);
    return;
  }
  recordErrors(StoredSnapshot.Errors);

  const bool IsPassOutput =
      NewListing->isMIR() || NewListing->isTransformedIR();
  if (IsPassOutput)
    readPassOutput(*NewListing);
  else if (NewListing->isAssembly())
    readAssembly(*NewListing);
  if (StoredSnapshot.ISelFailure)
    recordISelFailure(*NewListing);

  if (StoredSnapshot.ISelFailure && Function.isIR() && !StoredSnapshot.IsLast) {
    // The SelectionDAG fallback restarts from the IR, so discard GlobalISel's
    // steps.
    for (DiscardedListings.push_back(NewListing); getCurrentListing().isMIR();
         Trace.Steps.pop_back())
      DiscardedListings.push_back(Trace.Steps.back().Code);
    CurrentFlow.reset();
  } else if (!Trace.FatalError) {
    const bool HasNewCode = IsPassOutput || NewListing->isAssembly();
    Trace.Steps.push_back({StoredSnapshot.Pass,
                           HasNewCode ? NewListing : Trace.Steps.back().Code});
  }
  if (!StoredSnapshot.VerifierLog.empty() && !Trace.FatalError) {
    Trace.FatalError =
        createFailureReader().readVerifierLog(StoredSnapshot.VerifierLog);
    Trace.FatalError->StepIndex = Trace.Steps.size() - 1;
  }
}

FunctionTrace readTrace(const FunctionHandle &Function,
                        llvm::MutableArrayRef<TraceSnapshot> Snapshots,
                        const TraceResult &JobResult) {
  TraceReader Reader(Function);
  for (TraceSnapshot &Snapshot : Snapshots)
    if (!Reader.Trace.FatalError)
      Reader.readSnapshot(std::move(Snapshot));
  Reader.readJobResult(JobResult);
  return std::move(Reader.Trace);
}

} // namespace mirls
