// LLVM does not report why it erased an instruction. If another instruction now
// defines its result or reads its operands instead, it was folded into that
// instruction. Otherwise it was folded into its users, or was dead if it had
// none.

#include "mirlib/trace/Transition.h"
#include "llvm/ADT/Sequence.h"

namespace mirls {

using OriginSet = SmallVector<Origin, 2>;

namespace {

class FoldFinder {
public:
  FoldFinder(const Transition &Step, ArrayRef<SourceInstrOutcome> NewOutcomes);

  /// Returns the fold targets of each node of OldFlow whose origin has no
  /// derived instruction left. \p RecordedTargets is indexed by origin.
  llvm::DenseMap<uint32_t, OriginSet> run(ArrayRef<OriginSet> RecordedTargets);

private:
  /// Maps a register to sorted (parent, child) index pairs.
  using AccessMap =
      llvm::DenseMap<StringRef, SmallVector<std::pair<uint32_t, uint32_t>, 1>>;

  bool isErased(uint32_t OldIdx) const {
    return isSourceInstr(Step.OldOrigins[OldIdx]) &&
           NewOutcomes[Step.OldOrigins[OldIdx]].DerivedInstrs.empty();
  }
  uint32_t findNearestAccess(const AccessMap &Accesses, StringRef Register,
                             uint32_t OldIdx) const;
  uint32_t findMergedNeighbor(uint32_t OldIdx) const;
  uint32_t findReplacement(uint32_t OldIdx) const;
  uint32_t findTailMergedCopy(uint32_t OldIdx);

  const Transition &Step;
  ArrayRef<SourceInstrOutcome> NewOutcomes;
  /// The instructions that write or read a register that their parent did not.
  /// If AssignsRegisters, Writers has every def of a physical register.
  AccessMap Writers, Readers;
  /// Maps a parent to a child that has a different opcode or different memory
  /// operands.
  llvm::DenseMap<uint32_t, uint32_t> RewrittenInstrs;
  bool AssignsRegisters = false;
  /// Maps an operation to the surviving nodes that satisfy
  /// isTailMergeCandidate(). Computed on first use.
  std::optional<llvm::StringMap<std::vector<uint32_t>>> TailCandidates;
};

} // namespace

FoldFinder::FoldFinder(const Transition &Step,
                       ArrayRef<SourceInstrOutcome> NewOutcomes)
    : Step(Step), NewOutcomes(NewOutcomes) {
  // IR value names do not correspond to MIR registers.
  if (!Step.OldFlow[0].Instr)
    return;
  auto Children =
      llvm::make_filter_range(llvm::seq(Step.NewFlow.size()), [&](uint32_t I) {
        return Step.Parents[I] != NoNode && isSourceInstr(Step.Origins[I]);
      });
  AssignsRegisters = llvm::any_of(Children, [&](uint32_t I) {
    const DataFlow::Node &OldNode = Step.OldFlow[Step.Parents[I]],
                         &NewNode = Step.NewFlow[I];
    return NewNode.Opcode == OldNode.Opcode && NewNode.Opcode != "COPY" &&
           llvm::any_of(OldNode.Defs, isVirtualRegister) &&
           llvm::none_of(NewNode.Defs, isVirtualRegister);
  });
  for (uint32_t I : Children) {
    const uint32_t Parent = Step.Parents[I];
    const DataFlow::Node &OldNode = Step.OldFlow[Parent],
                         &NewNode = Step.NewFlow[I];
    if (NewNode.Opcode != OldNode.Opcode ||
        NewNode.Instr->MemoryOperands != OldNode.Instr->MemoryOperands)
      RewrittenInstrs[Parent] = I;
    for (StringRef Register : NewNode.Defs)
      if (!OldNode.definesRegister(Register) ||
          (AssignsRegisters && !isVirtualRegister(Register)))
        Writers[Register].emplace_back(Parent, I);
    for (StringRef Register : NewNode.Uses)
      if (!OldNode.readsRegister(Register) && !NewNode.isDebug())
        Readers[Register].emplace_back(Parent, I);
  }
  for (AccessMap *Map : {&Writers, &Readers})
    for (auto &Entry : *Map)
      llvm::sort(Entry.second);
}

uint32_t FoldFinder::findNearestAccess(const AccessMap &Accesses,
                                       StringRef Register,
                                       uint32_t OldIdx) const {
  auto It = Accesses.find(Register);
  if (It == Accesses.end())
    return NoNode;
  ArrayRef<std::pair<uint32_t, uint32_t>> Candidates = It->second;
  const auto *NearestIt = llvm::lower_bound(Candidates, std::pair(OldIdx, 0U));
  // A COPY to a physical register is coalesced with a preceding def.
  if (NearestIt == Candidates.end() ||
      (NearestIt != Candidates.begin() &&
       (AssignsRegisters ||
        OldIdx - NearestIt[-1].first <= NearestIt->first - OldIdx)))
    --NearestIt;
  if (AssignsRegisters && NearestIt->first > OldIdx &&
      Step.OldFlow[NearestIt->first].definesRegister(Register))
    return NoNode;
  const bool IsInScope = isVirtualRegister(Register) ||
                         Step.OldFlow[NearestIt->first].getBlockIndex() ==
                             Step.OldFlow[OldIdx].getBlockIndex();
  return IsInScope ? NearestIt->second : NoNode;
}

static bool isStore(const DataFlow::Node &N) {
  return N.Instr->MemoryOperands.contains("store ");
}

/// Finds a nearby rewritten instruction that \p OldIdx was merged into. Merging
/// two stores may add no register to the surviving store.
uint32_t FoldFinder::findMergedNeighbor(uint32_t OldIdx) const {
  constexpr uint32_t SearchWindow = 16;
  const DataFlow::Node &ErasedNode = Step.OldFlow[OldIdx];
  if (RewrittenInstrs.empty() || !ErasedNode.Defs.empty() ||
      ErasedNode.Uses.empty() || ErasedNode.Opcode == "FAKE_USE" ||
      !ErasedNode.findOperand(TokenKind::Block).empty())
    return NoNode;
  uint32_t OtherStore = NoNode;
  for (uint32_t Distance = 1; Distance <= SearchWindow; ++Distance)
    for (uint32_t Parent : {OldIdx + Distance, OldIdx - Distance}) {
      if (Parent >= Step.OldFlow.size() || !RewrittenInstrs.contains(Parent) ||
          Step.OldFlow[Parent].getBlockIndex() != ErasedNode.getBlockIndex())
        continue;
      const uint32_t Child = RewrittenInstrs.at(Parent);
      const DataFlow::Node &NewNode = Step.NewFlow[Child];
      if (isStore(NewNode) != isStore(ErasedNode))
        continue;
      if (llvm::all_of(ErasedNode.Uses,
                       [&](StringRef R) { return NewNode.readsRegister(R); }))
        return Child;
      if (OtherStore == NoNode && isStore(NewNode))
        OtherStore = Child;
    }
  return OtherStore;
}

/// Returns the node of NewFlow that replaces \p OldIdx, or NoNode.
uint32_t FoldFinder::findReplacement(uint32_t OldIdx) const {
  const DataFlow::Node &ErasedNode = Step.OldFlow[OldIdx];
  if (ErasedNode.isDebug())
    return NoNode;
  if (auto It = Step.Replacements.find(OldIdx);
      It != Step.Replacements.end() && isSourceInstr(Step.Origins[It->second]))
    return It->second;
  if (AssignsRegisters && ErasedNode.Users.empty())
    return findMergedNeighbor(OldIdx);
  for (StringRef Register :
       ErasedNode.HasResult ? ErasedNode.Defs : ErasedNode.Uses)
    if (const uint32_t AccessIdx = findNearestAccess(
            ErasedNode.HasResult ? Writers : Readers, Register, OldIdx);
        AccessIdx != NoNode)
      return AccessIdx;
  return findMergedNeighbor(OldIdx);
}

/// Whether \p N is a memory access, a call or a conditional branch after
/// register allocation, which is erased only if an equivalent one remains.
static bool isTailMergeCandidate(const DataFlow::Node &N) {
  return N.Instr && (!N.HasResult || N.accessesMemory()) && !N.isDebug() &&
         N.Opcode != "CFI_INSTRUCTION" &&
         (N.findOperand(TokenKind::Block).empty() || !N.Uses.empty()) &&
         N.findOperand(TokenKind::VirtualRegister).empty() &&
         !N.Instr->isGeneric();
}

/// Counts the offsets from \p FirstIdx and \p SecondIdx at which both blocks
/// have the same operation.
static unsigned computeContextSimilarity(const DataFlow &Flow,
                                         uint32_t FirstIdx,
                                         uint32_t SecondIdx) {
  constexpr int Radius = 4;
  return llvm::count_if(llvm::seq_inclusive(-Radius, Radius), [&](int Offset) {
    const uint32_t FirstNeighbor = FirstIdx + Offset,
                   SecondNeighbor = SecondIdx + Offset;
    return std::max(FirstNeighbor, SecondNeighbor) < Flow.size() &&
           Flow[FirstNeighbor].getBlockIndex() ==
               Flow[FirstIdx].getBlockIndex() &&
           Flow[SecondNeighbor].getBlockIndex() ==
               Flow[SecondIdx].getBlockIndex() &&
           Flow[FirstNeighbor].Instr->formatOperation() ==
               Flow[SecondNeighbor].Instr->formatOperation();
  });
}

/// Tail merging: finds the surviving copy of \p OldIdx. Both are indexes into
/// OldFlow.
uint32_t FoldFinder::findTailMergedCopy(uint32_t OldIdx) {
  constexpr size_t SearchWindow = 8;
  const DataFlow &OldFlow = Step.OldFlow;
  if (!isTailMergeCandidate(OldFlow[OldIdx]))
    return NoNode;
  if (!TailCandidates) {
    TailCandidates.emplace();
    for (auto [Parent, InstrOrigin] :
         llvm::zip_equal(Step.Parents, Step.Origins))
      if (Parent != NoNode && isSourceInstr(InstrOrigin) &&
          InstrOrigin == Step.OldOrigins[Parent] &&
          isTailMergeCandidate(OldFlow[Parent]))
        (*TailCandidates)[OldFlow[Parent].Instr->formatOperation()].push_back(
            Parent);
    for (auto &Entry : *TailCandidates)
      llvm::sort(Entry.second);
  }
  ArrayRef<uint32_t> Candidates =
      (*TailCandidates)[OldFlow[OldIdx].Instr->formatOperation()];
  const size_t NumPreceding =
      llvm::lower_bound(Candidates, OldIdx) - Candidates.begin();
  uint32_t SurvivingCopy = NoNode;
  unsigned BestScore = 0;
  for (uint32_t Candidate :
       Candidates
           .drop_front(NumPreceding - std::min(NumPreceding, SearchWindow))
           .take_front(2 * SearchWindow))
    if (OldFlow[Candidate].getBlockIndex() != OldFlow[OldIdx].getBlockIndex())
      if (const unsigned Score =
              computeContextSimilarity(OldFlow, OldIdx, Candidate);
          Score > BestScore) {
        BestScore = Score;
        SurvivingCopy = Candidate;
      }
  return SurvivingCopy;
}

llvm::DenseMap<uint32_t, OriginSet>
FoldFinder::run(ArrayRef<OriginSet> RecordedTargets) {
  llvm::DenseMap<uint32_t, OriginSet> TargetsByInstr;
  std::vector<uint32_t> UnresolvedInstrs;
  for (uint32_t OldIdx : llvm::reverse(llvm::seq(Step.OldFlow.size()))) {
    if (!isErased(OldIdx))
      continue;
    OriginSet &Targets = TargetsByInstr[OldIdx];
    if (Targets = RecordedTargets[Step.OldOrigins[OldIdx]]; !Targets.empty())
      continue;
    // Frame lowering erases ADJCALLSTACK pseudos; do not report them as folded,
    // although they have register operands.
    if (const DataFlow::Node &ErasedNode = Step.OldFlow[OldIdx];
        Step.LowersFrame && !ErasedNode.HasResult && !ErasedNode.Defs.empty() &&
        !ErasedNode.accessesMemory())
      continue;
    if (const uint32_t ReplacementIdx = findReplacement(OldIdx);
        ReplacementIdx != NoNode)
      Targets.push_back(Step.Origins[ReplacementIdx]);
    else if (const uint32_t SurvivingCopy = findTailMergedCopy(OldIdx);
             SurvivingCopy != NoNode)
      Targets.push_back(Step.OldOrigins[SurvivingCopy]);
    else
      UnresolvedInstrs.push_back(OldIdx);
  }

  // A PHI's operand can be defined after the PHI, so each nested loop needs
  // another iteration.
  constexpr int MaxIterations = 8;
  bool HasChanged = true;
  for (int Iteration = 0; HasChanged && Iteration < MaxIterations;
       ++Iteration) {
    HasChanged = false;
    for (uint32_t OldIdx : UnresolvedInstrs) {
      OriginSet &Targets = TargetsByInstr[OldIdx];
      const size_t OldSize = Targets.size();
      for (uint32_t User : Step.OldFlow[OldIdx].Users) {
        if (isErased(User))
          mergeOrigins(Targets, TargetsByInstr.at(User));
        else if (isSourceInstr(Step.OldOrigins[User]))
          mergeOrigins(Targets, Step.OldOrigins[User]);
      }
      HasChanged |= Targets.size() != OldSize;
    }
  }
  return TargetsByInstr;
}

void classifyErasedInstrs(
    const Transition &Step, ArrayRef<Derivation> NewDerivations,
    ArrayRef<SourceInstrOutcome> OldOutcomes,
    llvm::MutableArrayRef<SourceInstrOutcome> NewOutcomes) {
  if (llvm::all_of(llvm::seq(OldOutcomes.size()), [&](size_t Source) {
        return OldOutcomes[Source].DerivedInstrs.empty() ||
               !NewOutcomes[Source].DerivedInstrs.empty();
      }))
    return;
  std::vector<OriginSet> RecordedTargets(NewOutcomes.size());
  for (auto [Target, Instr] : llvm::zip_equal(Step.Origins, NewDerivations))
    if (isSourceInstr(Target))
      for (Origin MergedOrigin : Instr.MergedOrigins)
        mergeOrigins(RecordedTargets[MergedOrigin], Target);
  const llvm::DenseMap<uint32_t, OriginSet> TargetsByInstr =
      FoldFinder(Step, NewOutcomes).run(RecordedTargets);
  for (auto [OldOutcome, NewOutcome] :
       llvm::zip_equal(OldOutcomes, NewOutcomes)) {
    if (!NewOutcome.DerivedInstrs.empty())
      continue;
    // The other users of an instruction's constant are not its fold targets.
    auto IsConstant = [&](uint32_t OldIdx) {
      return Step.OldFlow[OldIdx].HasResult &&
             Step.OldFlow[OldIdx].Uses.empty();
    };
    const bool IsOnlyConstants =
        llvm::all_of(OldOutcome.DerivedInstrs, IsConstant);
    for (uint32_t DerivedIdx : OldOutcome.DerivedInstrs) {
      if (!IsOnlyConstants && IsConstant(DerivedIdx))
        continue;
      mergeOrigins(NewOutcome.FoldTargets, TargetsByInstr.at(DerivedIdx));
      NewOutcome.IsDead |= Step.OldFlow[DerivedIdx].HasResult;
    }
  }
}

void propagateFolds(ArrayRef<SourceInstrOutcome> OldOutcomes,
                    llvm::MutableArrayRef<SourceInstrOutcome> NewOutcomes) {
  for (auto [OldOutcome, NewOutcome] :
       llvm::zip_equal(OldOutcomes, NewOutcomes)) {
    if (!OldOutcome.DerivedInstrs.empty() || !NewOutcome.DerivedInstrs.empty())
      continue;
    NewOutcome.IsDead = OldOutcome.IsDead;
    for (Origin FoldTarget : OldOutcome.FoldTargets)
      mergeOrigins(NewOutcome.FoldTargets,
                   NewOutcomes[FoldTarget].DerivedInstrs.empty()
                       ? ArrayRef(NewOutcomes[FoldTarget].FoldTargets)
                       : ArrayRef(FoldTarget));
  }
}

} // namespace mirls
