#include "mirlib/ide/InstrHistory.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/ide/ExpansionText.h"
#include "mirlib/ide/Why.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace mirls {

using Step = FunctionTrace::Step;

/// Returns even keys from 2: 0 is reserved for the RUN line, and odd keys for
/// entries between stages.
static unsigned getStageSortKey(Stage S) { return 2 * (unsigned(S) + 1); }

/// Returns the entry for Steps[Index] with only Title and SortKey set, or
/// nullopt if the step completes no stage.
static std::optional<StageEntry> getStageHeading(ArrayRef<Step> Steps,
                                                 size_t Index) {
  const Step &CurrentStep = Steps[Index];
  const std::optional<Stage> CompletedStage =
      CurrentStep.Code->isAssembly() ? Stage::Asm
                                     : getStageForPass(CurrentStep.Pass);
  if (!CompletedStage)
    return std::nullopt;
  const bool IsBeforeAllocation =
      llvm::any_of(Steps.drop_front(Index), [](const Step &LaterStep) {
        return getStageForPass(LaterStep.Pass) == Stage::Allocated;
      });
  if (CompletedStage == Stage::Expanded && IsBeforeAllocation)
    return StageEntry{getStageSortKey(Stage::Selected) + 1,
                      "Before allocation"};
  return StageEntry{getStageSortKey(*CompletedStage),
                    getTitle(*CompletedStage).str()};
}

namespace {

class HistoryBuilder {
public:
  HistoryBuilder(const SourceFile &File, Origin Source,
                 const Configuration &Config, const AnalysisContext &Ctx,
                 FeatureSearchMode SearchMode)
      : File(File), Source(Source), Config(Config), Ctx(Ctx),
        SearchMode(SearchMode) {}

  void addRunLineEntry(const Expansion &Exp, size_t LastStep);
  void addStageEntries(const Expansion &Exp, size_t FirstStep);
  void addSelectorEntries(const Expansion &Exp, Selector Sel);
  void addErrorEntry(const Expansion &Exp, const TraceError &Err,
                     StageEntry Entry);

  InstrHistory History;

private:
  void addStageEntry(const Expansion &Exp, const Listing &Code,
                     StageEntry Entry);
  void mergeStageEntry(const Expansion &Exp, const Listing &Code,
                       StageEntry Entry);
  bool resemblesPreviousEntry(const Expansion &Exp, const Listing &Code) const;
  bool hasChanged(const Expansion &Exp, const Listing &Code) const;
  SmallVector<StringRef> getDerivedOpcodes(const Listing &Code) const;
  std::vector<std::string> getNormalizedInstrs(const Expansion &Exp,
                                               const Listing &Code) const;
  std::string describeNewFolds(const Expansion &Exp, const Listing &Code) const;
  void annotateConstants(const Expansion &Exp, const Listing &Code,
                         StageEntry &Entry);
  void addFoldTargetEntry(const Expansion &Exp, unsigned SortKey);
  void addNonFatalErrorEntry(const Expansion &Exp);

  const SourceFile &File;
  const Origin Source;
  const Configuration &Config;
  const AnalysisContext &Ctx;
  const FeatureSearchMode SearchMode;
  /// The listing of the last entry in History.
  const Listing *PreviousListing = nullptr;
  std::vector<std::string> PreviousInstrs;
};

} // namespace

std::vector<std::string>
HistoryBuilder::getNormalizedInstrs(const Expansion &Exp,
                                    const Listing &Code) const {
  std::vector<std::string> Lines =
      formatDerivedInstrs(*Exp.Trace, Code, Source);
  for (std::string &Line : Lines)
    Line = canonicalizeInstruction(Line, /*KeepRegClasses=*/true);
  return Lines;
}

SmallVector<StringRef>
HistoryBuilder::getDerivedOpcodes(const Listing &Code) const {
  SmallVector<StringRef> Opcodes;
  for (uint32_t DerivedIdx : Code.Outcomes[Source].DerivedInstrs)
    Opcodes.push_back(Code.ParsedBody.Instructions[DerivedIdx].Opcode);
  return Opcodes;
}

bool HistoryBuilder::hasChanged(const Expansion &Exp,
                                const Listing &Code) const {
  return &Code != PreviousListing &&
         (Code.isAssembly() ||
          getNormalizedInstrs(Exp, Code) != PreviousInstrs);
}

std::string HistoryBuilder::describeNewFolds(const Expansion &Exp,
                                             const Listing &Code) const {
  constexpr size_t MaxListedFolds = 4;
  const FunctionTrace &Trace = *Exp.Trace;
  SmallVector<std::string> FoldedInstrs;
  for (auto [OtherSource, Outcome] : llvm::enumerate(Code.Outcomes)) {
    if (!llvm::is_contained(Outcome.FoldTargets, Source) ||
        (PreviousListing &&
         llvm::is_contained(PreviousListing->Outcomes[OtherSource].FoldTargets,
                            Source)))
      continue;
    const StringRef Opcode =
        Trace.MIRDocument
            ? Trace.MIRDocument->getBody().Instructions[OtherSource].Opcode
            : getIROpcode(Trace.SourceInstrs[OtherSource]);
    // Omit COPYs and arguments, which are folded into nearly every instruction.
    if (Opcode != "COPY" && Opcode != "define")
      FoldedInstrs.push_back(formatv("{0} (line {1})", Opcode,
                                     Exp.getSourceLine(OtherSource) + 1));
  }
  if (FoldedInstrs.size() > MaxListedFolds) {
    const size_t NumOmitted = FoldedInstrs.size() - MaxListedFolds;
    FoldedInstrs.resize(MaxListedFolds);
    FoldedInstrs.push_back(formatv("and {0} more", NumOmitted));
  }
  return FoldedInstrs.empty() ? ""
                              : "folded in: " + llvm::join(FoldedInstrs, ", ");
}

/// Appends the value of each constant pool entry to its line in \p Entry,
/// unless the previous listing has the same value.
void HistoryBuilder::annotateConstants(const Expansion &Exp,
                                       const Listing &Code, StageEntry &Entry) {
  for (auto [Line, DerivedIdx] :
       llvm::zip_equal(Entry.CodeLines, Code.Outcomes[Source].DerivedInstrs))
    for (const Operand &Op :
         Code.ParsedBody.Instructions[DerivedIdx].Operands) {
      if (Op.Kind != TokenKind::Constant)
        continue;
      const StringRef Number =
          Op.Text.split("%const.").second.take_while(llvm::isDigit);
      const std::string Name =
          Exp.Trace->Names.restoreNames("%const." + Number.str(), Code);
      const std::string Value = Code.getConstantValue(Number);
      if (!Value.empty() &&
          (!PreviousListing ||
           PreviousListing->getConstantValue(Number) != Value))
        Line += formatv("  ; {0} is {1}", Name, Value);
    }
}

/// Removes `renamable` and `killed`, which are shown only in the RUN line's
/// entry.
static void removeLivenessFlags(std::string &Line) {
  for (StringRef Flag : {"renamable $", "killed $", "killed %"})
    for (size_t Pos; (Pos = Line.find(Flag)) != Line.npos;)
      Line.erase(Pos, Flag.size() - 1);
}

static void appendClause(std::string &Note, StringRef Clause) {
  if (!Clause.empty())
    Note += (Note.empty() ? "" : "; ") + Clause.str();
}

static std::vector<std::string>
formatBareAssembly(const Expansion &Exp, const Listing &Code, Origin Source) {
  std::vector<std::string> Lines;
  for (uint32_t I : getInstrsWithOrigin(Code, Source))
    Lines.push_back(Exp.Trace->getInstrText(Code, I));
  annotateDerivedInstrs(Exp, Code, Source, Lines, /*AddOriginNotes=*/false);
  return Lines;
}

/// Whether \p Code differs from the previous entry's listing only in register
/// banks and classes or, for a long expansion, in few of its opcodes.
bool HistoryBuilder::resemblesPreviousEntry(const Expansion &Exp,
                                            const Listing &Code) const {
  constexpr size_t MinLongInstrCount = 5, MinCommonPercent = 80;
  if (History.empty() || History.back().CodeLines.empty() || !Code.isMIR())
    return false;
  auto RemoveClasses = [](StringRef Line) {
    return canonicalizeInstruction(Line, /*KeepRegClasses=*/false);
  };
  if (std::ranges::equal(getNormalizedInstrs(Exp, Code), PreviousInstrs, {},
                         RemoveClasses, RemoveClasses))
    return true;
  SmallVector<StringRef> OldOpcodes = getDerivedOpcodes(*PreviousListing),
                         NewOpcodes = getDerivedOpcodes(Code), CommonOpcodes;
  llvm::sort(OldOpcodes);
  llvm::sort(NewOpcodes);
  std::ranges::set_intersection(OldOpcodes, NewOpcodes,
                                std::back_inserter(CommonOpcodes));
  const size_t InstrCount = std::max(OldOpcodes.size(), NewOpcodes.size());
  return InstrCount >= MinLongInstrCount &&
         100 * CommonOpcodes.size() >= MinCommonPercent * InstrCount;
}

/// Makes the last entry also stand for \p Entry. The RUN line's entry keeps its
/// code, which the test checks; any other shows the later stage.
void HistoryBuilder::mergeStageEntry(const Expansion &Exp, const Listing &Code,
                                     StageEntry Entry) {
  addStageEntry(Exp, Code, std::move(Entry));
  StageEntry LaterEntry = std::move(History.back());
  History.pop_back();
  StageEntry &Merged = History.back();
  const std::string StageName = StringRef(LaterEntry.Title).lower();
  if (Merged.Title == RunLineTitle)
    return appendClause(Merged.Note, "similar: " + StageName);
  Merged.Title += ", " + StageName;
  Merged.CodeLines = std::move(LaterEntry.CodeLines);
  appendClause(Merged.Note, LaterEntry.Note);
}

void HistoryBuilder::addStageEntry(const Expansion &Exp, const Listing &Code,
                                   StageEntry Entry) {
  Entry.CodeLines = formatDerivedInstrs(*Exp.Trace, Code, Source);
  Entry.IsAssembly = Code.isAssembly();
  if (Entry.IsAssembly)
    Entry.BareLines = formatBareAssembly(Exp, Code, Source);
  if (Entry.SortKey != 0)
    llvm::for_each(Entry.CodeLines, removeLivenessFlags);
  appendClause(Entry.Note, Entry.CodeLines.empty()
                               ? describeRemoval(Exp, Code, Source)
                               : describeNewFolds(Exp, Code));
  if (Code.isMIR())
    annotateConstants(Exp, Code, Entry);
  else if (!Code.Snapshot.CPU.empty() &&
           llvm::any_of(Code.Outcomes[Source].DerivedInstrs,
                        [&](uint32_t I) { return Code.AsmInstrs[I]->Latency; }))
    appendClause(Entry.Note, "latency on " + Code.Snapshot.CPU);
  annotateDerivedInstrs(Exp, Code, Source, Entry.CodeLines);
  History.push_back(std::move(Entry));
  PreviousListing = &Code;
  PreviousInstrs = getNormalizedInstrs(Exp, Code);
}

/// If Source was folded into one instruction, adds the assembly of that
/// instruction.
void HistoryBuilder::addFoldTargetEntry(const Expansion &Exp,
                                        unsigned SortKey) {
  const Listing &FinalListing = *Exp.Trace->Steps.back().Code;
  ArrayRef<Origin> FoldTargets = FinalListing.Outcomes[Source].FoldTargets;
  if (FinalListing.isAssembly() && FoldTargets.size() == 1)
    History.push_back(
        {.SortKey = SortKey,
         .Title = "Assembly of " + formatSourceLines(Exp, FoldTargets),
         .CodeLines =
             formatAnnotatedInstrs(Exp, FinalListing, FoldTargets.front()),
         .IsAssembly = true,
         .BareLines =
             formatBareAssembly(Exp, FinalListing, FoldTargets.front())});
}

/// Adds the first non-fatal pass error, preferring one that Source caused. An
/// assembler error applies only to its own instruction.
void HistoryBuilder::addNonFatalErrorEntry(const Expansion &Exp) {
  const FunctionTrace &Trace = *Exp.Trace;
  const TraceError *SelectedError = nullptr;
  for (const TraceError &Err : llvm::reverse(Trace.NonFatalErrors)) {
    if (!Err.isPassError())
      continue;
    const bool IsFromAssembler = Err.StepIndex < Trace.Steps.size() &&
                                 Trace.Steps[Err.StepIndex].Code->isAssembly();
    if (Err.FailingInstr == Source ||
        ((!SelectedError || SelectedError->FailingInstr != Source) &&
         (!Err.FailingInstr || !IsFromAssembler)))
      SelectedError = &Err;
  }
  if (SelectedError)
    addErrorEntry(Exp, *SelectedError,
                  {getStageSortKey(Stage::Asm) + 1, "LLVM reports"});
}

void HistoryBuilder::addErrorEntry(const Expansion &Exp, const TraceError &Err,
                                   StageEntry Entry) {
  if (Err.FailingInstr && Err.FailingInstr != Source) {
    Entry.Note =
        formatv("stops at {0}: {1}", formatSourceLines(Exp, *Err.FailingInstr),
                summarizeTraceError(Exp, Err));
  } else {
    Explanation Diag =
        explainTraceError(File, Exp, Err, Config, Ctx, SearchMode);
    Entry.MayNeedFeature = mayNeedFeature(Err);
    Entry.Note = Err.Kind == TraceError::InvalidInput && Diag.Line
                     ? formatv("line {0} has an error: {1}", *Diag.Line + 1,
                               Diag.Message)
                           .str()
                     : std::move(Diag.Message);
  }
  History.push_back(std::move(Entry));
}

void HistoryBuilder::addRunLineEntry(const Expansion &Exp, size_t LastStep) {
  const FunctionTrace &Trace = *Exp.Trace;
  StageEntry Entry{0, RunLineTitle, formatPassFlags(Config.Flags)};
  const Listing &Result = *Trace.Steps[LastStep].Code;
  if (!isUnchanged(Trace, Result, Source))
    return addStageEntry(Exp, Result, std::move(Entry));
  Entry.Note = "unchanged";
  appendClause(Entry.Note, describeNewFolds(Exp, Result));
  History.push_back(std::move(Entry));
  PreviousListing = &Result;
  PreviousInstrs = getNormalizedInstrs(Exp, Result);
}

void HistoryBuilder::addStageEntries(const Expansion &Exp, size_t FirstStep) {
  ArrayRef<Step> Steps = Exp.Trace->Steps;
  if (!PreviousListing) {
    PreviousListing = Steps.front().Code.get();
    PreviousInstrs = getNormalizedInstrs(Exp, *PreviousListing);
  }
  // If several passes complete one stage, use the last.
  std::map<unsigned, size_t> LastStepBySortKey;
  for (size_t I = FirstStep; I < Steps.size(); ++I)
    if (std::optional<StageEntry> Entry = getStageHeading(Steps, I))
      LastStepBySortKey[Entry->SortKey] = I;
  for (size_t I = FirstStep; I < Steps.size() && !PreviousInstrs.empty(); ++I)
    if (std::optional<StageEntry> Entry = getStageHeading(Steps, I);
        Entry && LastStepBySortKey[Entry->SortKey] == I &&
        hasChanged(Exp, *Steps[I].Code)) {
      // Skip an entry that only assigns registers, which the assembly entry
      // shows.
      const bool HasSameOpcodes =
          Entry->SortKey == getStageSortKey(Stage::Allocated) &&
          Steps.back().Code->isAssembly() &&
          getDerivedOpcodes(*Steps[I].Code) ==
              getDerivedOpcodes(*PreviousListing);
      if (HasSameOpcodes)
        PreviousInstrs = getNormalizedInstrs(Exp, *Steps[I].Code);
      else if (resemblesPreviousEntry(Exp, *Steps[I].Code))
        mergeStageEntry(Exp, *Steps[I].Code, std::move(*Entry));
      else
        addStageEntry(Exp, *Steps[I].Code, std::move(*Entry));
    }

  addNonFatalErrorEntry(Exp);
  if (PreviousInstrs.empty())
    addFoldTargetEntry(Exp, getStageSortKey(Stage::Asm));
  if (Exp.Trace->FatalError &&
      (!PreviousInstrs.empty() ||
       Exp.Trace->FatalError->Kind == TraceError::VerifierFailed))
    addErrorEntry(Exp, *Exp.Trace->FatalError,
                  {getStageSortKey(Stage::Asm), "Later passes"});
}

void HistoryBuilder::addSelectorEntries(const Expansion &Exp, Selector Sel) {
  const FunctionTrace &Trace = *Exp.Trace;
  StageEntry Entry{2 * unsigned(Sel), getTitle(Sel).str()};
  const PassRole SelectionPass = Sel == Selector::GlobalISel
                                     ? PassRole::InstructionSelect
                                     : PassRole::FinalizeISel;
  auto SelectionStep = llvm::find_if(Trace.Steps, [&](const Step &S) {
    return hasPassRole(S.Pass, SelectionPass);
  });
  if (SelectionStep == Trace.Steps.end()) {
    if (Trace.FatalError)
      addErrorEntry(Exp, *Trace.FatalError,
                    Trace.FatalError->Kind == TraceError::InvalidInput
                        ? StageEntry{0, InvalidInputTitle}
                        : std::move(Entry));
    return;
  }

  const unsigned NextSortKey = Entry.SortKey + 1;
  Entry.Note = describeFallback(Exp, Source);
  addStageEntry(Exp, *SelectionStep->Code, std::move(Entry));
  const Listing &FinalListing = *Trace.Steps.back().Code;
  // The assembly of a function that failed is not shown.
  if (Trace.hasFailed()) {
    const SmallVector<const TraceError *> Errors = Trace.getErrors();
    const auto *It = llvm::find_if(Errors, [&](const TraceError *Err) {
      return Err->FailingInstr == Source;
    });
    return addErrorEntry(Exp, It == Errors.end() ? *Errors.back() : **It,
                         {NextSortKey, getTitle(Sel).str() + ", later passes"});
  }
  if (!FinalListing.isAssembly() ||
      FinalListing.Outcomes[Source].DerivedInstrs.empty())
    return;
  History.push_back(
      {.SortKey = NextSortKey,
       .CodeLines = formatAnnotatedInstrs(Exp, FinalListing, Source),
       .IsAssembly = true,
       .BareLines = formatBareAssembly(Exp, FinalListing, Source)});
}

/// Returns the GlobalISel failure that llc fell back from under the RUN line's
/// flags, or null.
static const TraceError *findGlobalISelFallback(const FunctionTrace &Trace) {
  for (const TraceError &Err : Trace.NonFatalErrors)
    if (Err.Kind == TraceError::GlobalISelFailed)
      return &Err;
  return nullptr;
}

TraceRequest createHoverRequest(std::optional<Selector> Sel,
                                const AnalysisContext &Ctx) {
  return {.TargetStage = Stage::Asm,
          .RequestedSelector = Sel,
          .StartsWithRunLinePasses = !Sel,
          .IsForHover = true,
          .StackDepth = getHoverStackDepth(Ctx)};
}

InstrHistory buildMIRHistory(const SourceFile &File,
                             const FunctionHandle &Function, Origin Source,
                             const Configuration &Config,
                             const AnalysisContext &Ctx,
                             FeatureSearchMode SearchMode) {
  const LlcFlags &Flags = Config.Flags;
  // One job can continue the pipeline after -run-pass, but not after these
  // flags.
  const bool NeedsSeparateJob = Flags.hasFlag("passes") ||
                                Flags.hasFlag("stop-before") ||
                                Flags.hasFlag("stop-after");
  const TraceRequest Requests[] = {createHoverRequest(std::nullopt, Ctx),
                                   {.IsForHover = true}};
  Expansion Expansions[2];
  Ctx.parallelFor(NeedsSeparateJob ? 2 : 1, [&](size_t I) {
    Expansions[I] = expandFunction(File, Function, Config, Requests[I], Ctx);
  });
  const Expansion &FullExp = Expansions[0],
                  &RunLineExp = Expansions[NeedsSeparateJob];
  const FunctionTrace &Trace = *RunLineExp.Trace;

  HistoryBuilder Builder(File, Source, Config, Ctx, SearchMode);
  const TraceError *Err = findGlobalISelFallback(Trace);
  if (!Err && Trace.FatalError &&
      (NeedsSeparateJob ||
       Trace.hasStoppedWithinPasses(RunLineExp.Plan.NumRunLinePasses)))
    Err = &*Trace.FatalError;
  if (Err) {
    const bool IsRunLineError =
        Config.Command && Err->Kind != TraceError::InvalidInput;
    Builder.addErrorEntry(
        RunLineExp, *Err,
        IsRunLineError ? StageEntry{0, RunLineTitle, formatPassFlags(Flags)}
                       : StageEntry{0, InvalidInputTitle});
    return std::move(Builder.History);
  }

  const size_t LastStep = NeedsSeparateJob ? Trace.Steps.size() - 1
                                           : RunLineExp.Plan.NumRunLinePasses;
  if (NeedsSeparateJob || Flags.hasFlag("run-pass"))
    Builder.addRunLineEntry(RunLineExp, LastStep);
  else if (Flags.hasFlag("start-before") || Flags.hasFlag("start-after"))
    Builder.History.push_back({0, RunLineTitle, formatPassFlags(Flags),
                               "runs the pipeline to assembly"});
  // The full trace has no step at the pass where the RUN line's trace stopped.
  const size_t FirstStep = !NeedsSeparateJob         ? LastStep + 1
                           : Flags.hasFlag("passes") ? 1
                                                     : LastStep;
  if (!FullExp.Trace->Steps.empty())
    Builder.addStageEntries(FullExp, FirstStep);
  return std::move(Builder.History);
}

InstrHistory buildIRHistory(const SourceFile &File,
                            const FunctionHandle &Function, Origin Source,
                            const Configuration &Config, Selector Sel,
                            const AnalysisContext &Ctx,
                            FeatureSearchMode SearchMode) {
  HistoryBuilder Builder(File, Source, Config, Ctx, SearchMode);
  const TraceRequest Request = createHoverRequest(Sel, Ctx);
  Builder.addSelectorEntries(
      expandFunction(File, Function, Config, Request, Ctx), Sel);
  return std::move(Builder.History);
}

} // namespace mirls
