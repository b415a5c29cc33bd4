// The members of PassDiff that recognize one transformation each.

#include "selectors/embedded/trace/PassLineage.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace mirls {

/// When the COPY of a constant to a PHI's register is coalesced, the constant
/// is all that is left of the PHI on that edge, unless it has other users.
void PassDiff::assignConstantsToPHIs() {
  auto IsPHICopy = [&](uint32_t OldIdx) {
    return Old[OldIdx].History.IsPHI && Old[OldIdx].isCopy();
  };
  if (none_of(ErasedInstrs, IsPHICopy))
    return;
  // Follow the coalesced COPYs back from each surviving user.
  BitVector HasOtherUser(Old.size());
  for (uint32_t User = 0; User < Old.size(); ++User)
    if (!isErased(User) && !IsPHICopy(User))
      for (Register Reg : Old.getUses(User))
        for (uint32_t Def = findUniqueOldDef(Reg);
             Def != NoIndex && !HasOtherUser[Def] && !IsPHICopy(Def);
             Def = isErased(Def) && Old[Def].isCopy()
                       ? findUniqueOldDef(Old.getUses(Def).front())
                       : NoIndex)
          HasOtherUser.set(Def);
  auto FindCopiedDef = [&](uint32_t PHICopy) {
    uint32_t OldIdx = findUniqueOldDef(Old.getUses(PHICopy).front());
    for (int Depth = 0;
         Depth < MaxCopyChainDepth && isErased(OldIdx) && Old[OldIdx].isCopy();
         ++Depth)
      OldIdx = findUniqueOldDef(Old.getUses(OldIdx).front());
    return OldIdx == NoIndex || isErased(OldIdx) || HasOtherUser[OldIdx]
               ? NoIndex
               : Survivors[OldIdx];
  };
  BitVector IsAssigned(New.size());
  for (uint32_t PHICopy : ErasedInstrs) {
    const uint32_t I = IsPHICopy(PHICopy) && !HasChild[PHICopy]
                           ? FindCopiedDef(PHICopy)
                           : NoIndex;
    if (I != NoIndex && New[I].History.BelongsToUsers &&
        !New[I].History.AllocatorKind) {
      New[I].History = Old[PHICopy].History;
      IsAssigned.set(I);
    }
  }
  // Other PHIs may copy the same constant.
  for (uint32_t PHICopy : seq(Old.size()))
    if (const uint32_t I =
            IsPHICopy(PHICopy) ? FindCopiedDef(PHICopy) : NoIndex;
        I != NoIndex && IsAssigned[I])
      New[I].History.merge(Old[PHICopy].History);
}

/// If-conversion gives a select the location of the branch that it removes, but
/// the select computes an incoming value of a PHI, or of another such select.
bool PassDiff::isConvertedPHI(uint32_t I, int Depth) const {
  const ArrayRef<Register> Defs = New.getDefs(I);
  const uint32_t Tagged = findTagged(I);
  if (Depth == MaxCopyChainDepth || !isCreated(I) || Defs.empty() ||
      !Defs.front().isVirtual() || !isErased(Tagged) ||
      !Old[Tagged].Desc->isBranch())
    return false;
  const MachineRegisterInfo &MRI = New[I].MI->getMF()->getRegInfo();
  return any_of(MRI.use_nodbg_instructions(Defs.front()),
                [&](const MachineInstr &MI) {
                  const uint32_t User = New.findIndex(&MI);
                  const uint32_t OldDef = findReplacedDef(User);
                  return OldDef == NoIndex ? isConvertedPHI(User, Depth + 1)
                                           : Old[OldDef].History.IsPHI;
                });
}

/// Reassociation keeps the debug location of an operation whose operands it
/// replaces with later values. The operation then belongs to the last of those.
void PassDiff::matchReassociated(uint32_t I) {
  const MachineInstr &MI = *New[I].MI;
  if ((!MI.isCommutable() && MI.getOpcode() != TargetOpcode::G_PTR_ADD) ||
      MI.isCompare() || MI.mayLoadOrStore() || !New[I].History.isKnown() ||
      New[I].History.BelongsToUsers ||
      (!isCreated(I) && New.getUses(I) == Old.getUses(Sources[I])))
    return;
  for (Register Reg : New.getUses(I)) {
    const uint32_t Def = findNewDef(Reg);
    if (Def == NoIndex || New[Def].Block != New[I].Block)
      continue;
    const Lineage &Operand = New[Def].History;
    if (!Operand.BelongsToUsers && !Operand.IsPHI &&
        Operand.getFirstParent() > New[I].History.getFirstParent()) {
      const Lineage Original = std::exchange(
          New[I].History, Operand.getAuxiliary(/*ByInference=*/true));
      New[I].History.merge(Original);
    }
  }
}

/// Returns the block that now has the code before \p OldIdx, as a pass that
/// merges tails also splits and joins blocks.
const MachineBasicBlock *PassDiff::findTailBlock(uint32_t OldIdx) const {
  const MachineBasicBlock *Block = Old[OldIdx].Block;
  for (; OldIdx > 0 && Old[OldIdx - 1].Block == Block; --OldIdx)
    if (!isErased(OldIdx - 1))
      return New[Survivors[OldIdx - 1]].Block;
  return Block;
}

void PassDiff::mergeTailInstr(uint32_t I, uint32_t Erased) {
  Lineage &History = New[I].History;
  if (History.MergedTails.empty() && Sources[I] != NoIndex)
    History.MergedTails.emplace_back(Old[Sources[I]].Block,
                                     History.getFirstParent());
  History.MergedTails.emplace_back(findTailBlock(Erased),
                                   Old[Erased].History.getFirstParent());
  mergeErased(I, Erased);
}

/// Matches the erased instructions up to \p Erased with those up to one of \p
/// KeptEnds. Returns how many match.
uint32_t PassDiff::matchMergedTail(uint32_t Erased,
                                   ArrayRef<uint32_t> KeptEnds) {
  auto CountCommonInstrs = [&](uint32_t Kept) {
    auto AreEqual = [&](uint32_t Offset) {
      const uint32_t First = Erased - Offset, Second = Kept - Offset;
      return Old[First].Block == Old[Erased].Block && isDropped(First) &&
             !isErased(Second) && Old[First].Desc == Old[Second].Desc &&
             Old[First].OperandHash == Old[Second].OperandHash;
    };
    uint32_t Count = 0;
    while (Count <= std::min(Erased, Kept) && AreEqual(Count))
      ++Count;
    return Count;
  };
  // Only a unique best match is evidence. Unless the pass deleted the erased
  // tail's block, that block now branches to the kept tail.
  const MachineBasicBlock *ErasedBlock = findTailBlock(Erased);
  auto GetScore = [&](uint32_t Kept) {
    const uint32_t Count = CountCommonInstrs(Kept);
    return std::pair(
        Count && is_contained(New[Survivors[Kept]].Block->predecessors(),
                              ErasedBlock),
        Count);
  };
  const auto *Kept = std::ranges::max_element(KeptEnds, {}, GetScore);
  const uint32_t Count = Kept == KeptEnds.end() ? 0 : CountCommonInstrs(*Kept);
  if (!Count || count_if(KeptEnds, [&, Best = GetScore(*Kept)](uint32_t Other) {
                  return GetScore(Other) == Best;
                }) > 1)
    return 0;
  for (uint32_t Offset : seq(Count))
    mergeTailInstr(Survivors[*Kept - Offset], Erased - Offset);
  // The pass rebuilds the branches, possibly with the inverse condition, and
  // with the location of either one.
  auto PrecedesBranch = [](const InstrTable &Table, uint32_t Index) {
    return Index + 1 < Table.size() &&
           Table[Index + 1].Block == Table[Index].Block &&
           Table[Index + 1].Desc->isConditionalBranch();
  };
  if (PrecedesBranch(Old, Erased) && PrecedesBranch(New, Survivors[*Kept])) {
    const uint32_t Branch = Survivors[*Kept] + 1;
    if (PrecedesBranch(Old, *Kept) && New[Branch].History.MergedTails.empty())
      setSource(Branch, *Kept + 1);
    mergeTailInstr(Branch, Erased + 1);
  }
  return Count;
}

/// Tail merging erases the end of a block and keeps an equal sequence of
/// another block, which then serves both. It may repeat that on what is left.
void PassDiff::matchMergedTails() {
  constexpr size_t MaxCandidates = 64;
  // Whether an instruction is the last of its block, other than the branches.
  auto EndsBlock = [](const InstrTable &Table, uint32_t Index) {
    return !Table[Index].Desc->isBranch() &&
           (Index + 1 == Table.size() ||
            Table[Index + 1].Block != Table[Index].Block ||
            Table[Index + 1].Desc->isBranch());
  };
  SmallVector<uint32_t> ErasedEnds, KeptEnds;
  for (uint32_t OldIdx : seq(Old.size()))
    if (EndsBlock(Old, OldIdx) ||
        (!isErased(OldIdx) && EndsBlock(New, Survivors[OldIdx])))
      (isErased(OldIdx) ? ErasedEnds : KeptEnds).push_back(OldIdx);
  for (uint32_t End : ArrayRef(ErasedEnds).take_front(MaxCandidates))
    for (uint32_t Erased = End; Old[Erased].Block == Old[End].Block;) {
      const uint32_t Count = matchMergedTail(Erased, KeptEnds);
      if (Count == 0 || Count > Erased)
        break;
      Erased -= Count;
    }
}

/// Returns the conditional branch of the block that the block of \p I used to
/// jump to, if \p I is a possibly inverted copy of it.
uint32_t PassDiff::findDuplicatedBranch(uint32_t I) const {
  const MachineBasicBlock *Tail = nullptr;
  for (uint32_t OldIdx : seq(Old.size()))
    if (Old[OldIdx].Block == New[I].Block)
      Tail = Old[OldIdx].SingleSuccessor;
  for (uint32_t OldIdx : seq(Old.size()))
    if (Old[OldIdx].Block == Tail && Old[OldIdx].Desc->isConditionalBranch() &&
        Old[OldIdx].OperandHash == New[I].OperandHash)
      return OldIdx;
  return NoIndex;
}

/// Tail duplication can copy a merged tail back to a block that it came from.
void PassDiff::matchDuplicatedTails() {
  for (auto [I, Instr] : enumerate(New)) {
    Lineage &History = Instr.History;
    const auto *Tail = find_if(History.MergedTails, [&](const auto &Merged) {
      return Merged.first == Instr.Block;
    });
    if (Tail != History.MergedTails.end() && Sources[I] != NoIndex &&
        Old[Sources[I]].Block != Instr.Block) {
      History.RestoredTag = Tail->second;
      History.MergedTails.clear();
    }
  }
}

} // namespace mirls
