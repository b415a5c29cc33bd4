#include "mirlib/ide/Why.h"
#include "mirlib/trace/ChangeKind.h"
#include "mirlib/trace/DataFlow.h"
#include "llvm/ADT/Sequence.h"

namespace mirls {

/// Enough to reach the pass manager from all but deeply recursive code.
constexpr uint32_t WhyStackDepth = 64;

TraceRequest createWhyRequest(std::optional<Stage> TargetStage,
                              std::optional<Selector> RequestedSelector,
                              const AnalysisContext &Ctx) {
  return {.TargetStage = TargetStage.value_or(Stage::Asm),
          .RequestedSelector = RequestedSelector,
          .StartsWithRunLinePasses = !TargetStage,
          .SnapshotEveryPass = true,
          .ForceVerifier = false,
          .StackDepth =
              Ctx.LLVM->getStackCaptureError().empty() ? WhyStackDepth : 0};
}

uint32_t getHoverStackDepth(const AnalysisContext &Ctx) {
  // An unoptimized MachineIRBuilder has up to 8 frames.
  constexpr uint32_t HoverStackDepth = 12;
  return Ctx.LLVM->getStackCaptureError().empty() ? HoverStackDepth : 0;
}

StringRef getActionName(const WhyStep &Step) {
  return !Step.Action                         ? "changed"
         : Step.Action == InstrEvent::Created ? "created"
                                              : "rewritten";
}

std::string getMissingStacksNote(const AnalysisContext &Ctx) {
  const std::string Reason = Ctx.LLVM->getStackCaptureError();
  return Reason.empty() ? "" : "no C++ stacks: " + Reason;
}

/// Whether \p Frame only constructs an instruction for its caller.
static bool isInstrBuilderFrame(const StackFrame &Frame) {
  StringRef Name = Frame.Function;
  Name.consume_front("llvm::");
  // An inlined function may have no qualified name.
  return Name == "BuildMI" || Name == "CreateMachineInstr" ||
         Name == "CloneMachineInstr" ||
         llvm::is_contained({"MachineFunction", "MachineIRBuilder",
                             "CSEMIRBuilder", "MachineInstr"},
                            Name.split("::").first);
}

static bool isPassManagerFrame(const StackFrame &Frame) {
  const StringRef Name = Frame.Function;
  return Name == "llvm::MachineFunctionPass::runOnFunction" ||
         Name == "llvm::detail::PassModel::run" || Name.contains("PassManager");
}

static void trimStack(std::vector<StackFrame> &Stack) {
  Stack.erase(llvm::find_if(Stack, isPassManagerFrame), Stack.end());
  Stack.erase(Stack.begin(), llvm::find_if_not(Stack, isInstrBuilderFrame));
}

static ArrayRef<InstrEvent> getInstrEvents(const Listing &Code,
                                           uint32_t InstrIndex) {
  const auto Events = std::ranges::equal_range(
      Code.Snapshot.EventLog.Events, InstrIndex, {}, &InstrEvent::InstrIndex);
  return {std::to_address(Events.begin()), Events.size()};
}

namespace {

class WhyBuilder {
public:
  explicit WhyBuilder(const FunctionTrace &Trace) : Trace(Trace) {}

  /// Returns the steps in reverse order.
  std::vector<WhyStep> collectSteps(size_t StepIndex,
                                    uint32_t InstrIndex) const;
  void addStacks(llvm::MutableArrayRef<WhyEntry> Entries,
                 const AnalysisContext &Ctx) const;

private:
  bool hasInstrChanged(const Listing &OldCode, uint32_t OldIndex,
                       const Listing &NewCode, uint32_t NewIndex) const;
  ArrayRef<CodeAddress> getCallSites(const WhyStep &Step) const;

  const FunctionTrace &Trace;
};

} // namespace

bool WhyBuilder::hasInstrChanged(const Listing &OldCode, uint32_t OldIndex,
                                 const Listing &NewCode,
                                 uint32_t NewIndex) const {
  if (OldCode.isMIR() != NewCode.isMIR())
    return true;
  // An IR pass renumbers the unnamed values of unchanged instructions.
  if (!NewCode.isMIR())
    return getIROpcode(Trace.getInstrText(OldCode, OldIndex)) !=
           getIROpcode(Trace.getInstrText(NewCode, NewIndex));
  auto GetCanonicalText = [&](const Listing &Code, uint32_t Index) {
    return canonicalizeInstruction(Trace.getInstrText(Code, Index),
                                   /*KeepRegClasses=*/true);
  };
  return OldCode.ParsedBody.Instructions[OldIndex].Text !=
             NewCode.ParsedBody.Instructions[NewIndex].Text &&
         GetCanonicalText(OldCode, OldIndex) !=
             GetCanonicalText(NewCode, NewIndex);
}

std::vector<WhyStep> WhyBuilder::collectSteps(size_t StepIndex,
                                              uint32_t InstrIndex) const {
  std::vector<WhyStep> Steps;
  for (size_t I = StepIndex; I > 0 && InstrIndex != NoNode; --I) {
    const Listing &Code = *Trace.Steps[I].Code,
                  &OldCode = *Trace.Steps[I - 1].Code;
    if (&Code == &OldCode)
      continue;
    const ArrayRef<uint32_t> Parents = Code.Derivations[InstrIndex].Parents;
    const uint32_t Parent = Parents.empty() ? NoNode : Parents.front();
    auto AddStep = [&](std::optional<InstrEvent::EventKind> Action) {
      Steps.push_back({I, InstrIndex, Trace.Steps[I].Pass,
                       Trace.getInstrText(Code, InstrIndex), Action});
    };
    const ArrayRef<InstrEvent> Events = getInstrEvents(Code, InstrIndex);
    for (const InstrEvent &Event : llvm::reverse(Events))
      AddStep(Event.Kind);
    if (!Code.isAssembly() && Events.empty() &&
        (Parent == NoNode ||
         hasInstrChanged(OldCode, Parent, Code, InstrIndex)))
      AddStep(std::nullopt);
    InstrIndex = Parent;
  }
  return Steps;
}

ArrayRef<CodeAddress> WhyBuilder::getCallSites(const WhyStep &Step) const {
  const Listing &Code = *Trace.Steps[Step.StepIndex].Code;
  for (const InstrEvent &Event : getInstrEvents(Code, Step.InstrIndex))
    if (Event.Kind == Step.Action)
      return Code.Snapshot.EventLog.Stacks[Event.StackIndex];
  return {};
}

void WhyBuilder::addStacks(llvm::MutableArrayRef<WhyEntry> Entries,
                           const AnalysisContext &Ctx) const {
  // Steps share stacks, so the key is a stack's storage, and the value the
  // index of its first element in Addresses.
  llvm::DenseMap<const CodeAddress *, size_t> FirstIndexes;
  std::vector<CodeAddress> Addresses;
  for (const WhyEntry &Entry : Entries)
    for (const WhyStep &Step : Entry.History)
      if (const ArrayRef<CodeAddress> CallSites = getCallSites(Step);
          FirstIndexes.try_emplace(CallSites.data(), Addresses.size()).second)
        llvm::append_range(Addresses, CallSites);
  const std::vector<std::vector<StackFrame>> Frames =
      Ctx.LLVM->symbolizeAddresses(Addresses);
  for (WhyEntry &Entry : Entries)
    for (WhyStep &Step : Entry.History) {
      const ArrayRef<CodeAddress> CallSites = getCallSites(Step);
      for (const std::vector<StackFrame> &CallSiteFrames :
           ArrayRef(Frames).slice(FirstIndexes[CallSites.data()],
                                  CallSites.size())) {
        llvm::append_range(Step.Stack, CallSiteFrames);
        if (llvm::any_of(CallSiteFrames, isPassManagerFrame))
          break;
      }
      trimStack(Step.Stack);
    }
}

static bool comesFromSource(const Listing &Code, uint32_t InstrIndex,
                            Origin Source) {
  return Code.Origins[InstrIndex] == Source ||
         llvm::is_contained(Code.Outcomes[Source].FoldTargets,
                            Code.Origins[InstrIndex]);
}

/// Whether one of the paths is the other, with more leading directories.
static bool haveCommonPathSuffix(StringRef A, StringRef B) {
  A.consume_front("./");
  B.consume_front("./");
  if (A.size() < B.size())
    std::swap(A, B);
  return A.consume_back(B) && (A.empty() || A.ends_with("/"));
}

static bool hasSourceLocation(const InliningChain &Chain,
                              const WhyFilter &Filter) {
  return llvm::any_of(Chain, [&](const SourceLocation &Location) {
    return Location.Line == Filter.SourceLine &&
           (haveCommonPathSuffix(Location.File, Filter.SourcePath) ||
            haveCommonPathSuffix(Location.Directory + "/" + Location.File,
                                 Filter.SourcePath));
  });
}

std::vector<WhyEntry> explainInstrs(const Expansion &Exp,
                                    const WhyFilter &Filter,
                                    const AnalysisContext &Ctx) {
  const FunctionTrace &Trace = *Exp.Trace;
  if (Trace.Steps.empty())
    return {};
  const size_t StepIndex = Filter.StepIndex.value_or(Trace.Steps.size() - 1);
  const Listing &Output = *Trace.Steps[StepIndex].Code;
  if (!Output.isMIR() && !Output.isAssembly() &&
      !(Filter.StepIndex && Output.isTransformedIR()))
    return {};
  const WhyBuilder Builder(Trace);
  std::vector<WhyEntry> Entries;
  for (uint32_t I : llvm::seq<uint32_t>(Output.Origins.size())) {
    if (Filter.InstrIndex.value_or(I) != I ||
        (Filter.Source && !comesFromSource(Output, I, *Filter.Source)))
      continue;
    WhyEntry Entry{I, Output.Origins[I], Trace.getInstrText(Output, I),
                   Output.Derivations[I].IsInferred};
    if (!Entry.Result.contains(Filter.Match) ||
        (Filter.Locations &&
         !hasSourceLocation(Filter.Locations->findLocation(Trace, Output, I),
                            Filter)))
      continue;
    Entry.History = Builder.collectSteps(StepIndex, I);
    std::ranges::reverse(Entry.History);
    Entries.push_back(std::move(Entry));
  }
  Builder.addStacks(Entries, Ctx);
  return Entries;
}

} // namespace mirls
