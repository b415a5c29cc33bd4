#include "selectors/embedded/trace/PassLineage.h"
#include "selectors/embedded/trace/IRTracker.h"
#include "selectors/embedded/trace/ValueUsers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/BasicBlock.h"

using namespace llvm;

namespace mirls {

PassDiff::PassDiff(const InstrTable &Old, InstrTable &New)
    : Old(Old), New(New), Sources(New.size(), NoIndex),
      Survivors(Old.size(), NoIndex), IsCreated(New.size()),
      HasChild(Old.size()), TagCounts(Old.size()) {
  bool HasMovedTags = false;
  for (uint32_t I = 0, NextOld = 0; I < New.size(); ++I) {
    // Most passes keep the order, so try the next few before the hash table.
    uint32_t OldIdx = NoIndex;
    if (InstrTable::wasMarked(*New[I].MI)) {
      const uint32_t End = std::min(NextOld + 8, Old.size());
      for (OldIdx = NextOld; OldIdx < End && Old[OldIdx].MI != New[I].MI;)
        ++OldIdx;
      OldIdx = OldIdx < End ? OldIdx : Old.findIndex(New[I].MI);
    }
    if (OldIdx == NoIndex) {
      IsCreated.set(I);
      CreatedInstrs.push_back(I);
      continue;
    }
    Sources[I] = OldIdx;
    Survivors[OldIdx] = I;
    New[I].History = Old[OldIdx].History;
    HasMovedTags |= New[I].Tag != Old[OldIdx].Tag;
    NextOld = OldIdx + 1;
  }
  const bool NeedsTags = HasMovedTags || !CreatedInstrs.empty();
  OldIndexesByTag.reserve(NeedsTags ? Old.size() : 0);
  for (uint32_t OldIdx = 0; OldIdx < Old.size(); ++OldIdx) {
    if (NeedsTags && Old[OldIdx].Tag)
      OldIndexesByTag[Old[OldIdx].Tag] = OldIdx;
    if (!isErased(OldIdx))
      continue;
    ErasedInstrs.push_back(OldIdx);
    ErasedInstrsByBlock[Old[OldIdx].Block].push_back(OldIdx);
    if (Old[OldIdx].MemOperand)
      ErasedAccesses.try_emplace(Old[OldIdx].MemOperand, OldIdx);
  }
  for (uint32_t I : CreatedInstrs)
    if (const uint32_t Tagged = findTagged(I);
        Tagged != NoIndex && !New[I].Desc->isUnconditionalBranch())
      ++TagCounts[Tagged];
}

uint32_t PassDiff::findTagged(uint32_t I) const {
  return OldIndexesByTag.lookup_or(New[I].Tag, NoIndex);
}

ArrayRef<uint32_t> PassDiff::getOldDefs(Register Reg) const {
  if (!Reg.isVirtual())
    return {};
  if (OldDefs.empty()) {
    OldDefs.resize(1);
    for (uint32_t OldIdx = 0; OldIdx < Old.size(); ++OldIdx)
      for (Register Def : Old.getDefs(OldIdx))
        if (Def.isVirtual()) {
          if (Def.virtRegIndex() >= OldDefs.size())
            OldDefs.resize(2 * Def.virtRegIndex());
          OldDefs[Def.virtRegIndex()].push_back(OldIdx);
        }
  }
  return Reg.virtRegIndex() < OldDefs.size()
             ? ArrayRef(OldDefs[Reg.virtRegIndex()])
             : ArrayRef<uint32_t>();
}

ArrayRef<uint32_t>
PassDiff::getErasedInstrs(const MachineBasicBlock *MBB) const {
  auto It = ErasedInstrsByBlock.find(MBB);
  return It == ErasedInstrsByBlock.end() ? ArrayRef<uint32_t>() : It->second;
}

uint32_t PassDiff::findUniqueOldDef(Register Reg) const {
  const ArrayRef<uint32_t> Defs = getOldDefs(Reg);
  return Defs.size() == 1 ? Defs.front() : NoIndex;
}

uint32_t PassDiff::findNewDef(Register Reg) const {
  const MachineOperand *Def =
      Reg.isVirtual() ? New[0].MI->getMF()->getRegInfo().getOneDef(Reg)
                      : nullptr;
  return Def ? New.findIndex(Def->getParent()) : NoIndex;
}

void PassDiff::setSource(uint32_t I, uint32_t OldIdx) {
  Sources[I] = OldIdx;
  New[I].History = Old[OldIdx].History;
  HasChild.set(OldIdx);
}

void PassDiff::mergeErased(uint32_t I, uint32_t OldIdx) {
  if (isErased(OldIdx))
    New[I].History.merge(Old[OldIdx].History);
}

/// Returns the old def of a virtual register that \p I defines, preferring the
/// tagged instruction.
uint32_t PassDiff::findReplacedDef(uint32_t I) const {
  uint32_t Result = NoIndex;
  for (Register Reg : New.getDefs(I))
    if (const uint32_t OldDef = findUniqueOldDef(Reg);
        OldDef != NoIndex && (Result == NoIndex || OldDef == findTagged(I)))
      Result = OldDef;
  return Result;
}

/// Returns the erased load or store whose access \p I performs. \p Combined may
/// be an instruction that it was combined with.
uint32_t PassDiff::findMemorySource(uint32_t I, uint32_t Combined) const {
  const ArrayRef<MachineMemOperand *> MemOperands = New[I].MI->memoperands();
  if (MemOperands.empty() || New[I].MI->isBundle())
    return NoIndex;
  auto AccessesSameObject = [&](uint32_t OldIdx) {
    const MachineMemOperand *OldAccess =
        OldIdx == NoIndex ? nullptr : Old[OldIdx].MemOperand;
    return OldAccess && any_of(MemOperands, [&](const MachineMemOperand *MMO) {
             return MMO->getOpaqueValue() == OldAccess->getOpaqueValue() &&
                    MMO->isStore() == OldAccess->isStore();
           });
  };
  if (AccessesSameObject(findTagged(I)))
    return findTagged(I);
  if (auto It = ErasedAccesses.find(MemOperands[0]); It != ErasedAccesses.end())
    return It->second;
  // A narrowed or widened load has a new memory operand.
  SmallVector<uint32_t> Candidates;
  if (isErased(Combined))
    Candidates.push_back(Combined);
  for (size_t Next = 0; Next < std::min<size_t>(Candidates.size(), 32);
       ++Next) {
    if (AccessesSameObject(Candidates[Next]))
      return Candidates[Next];
    for (Register Reg : Old.getUses(Candidates[Next]))
      if (const uint32_t OldDef = findUniqueOldDef(Reg); isErased(OldDef))
        Candidates.push_back(OldDef);
  }
  // Merged loads have the pointer of the first, and the location of the last.
  if (isErased(Combined) && Old[Combined].MemOperand &&
      MemOperands[0]->getValue())
    for (uint32_t OldIdx : getErasedInstrs(New[I].Block).take_front(256))
      if (AccessesSameObject(OldIdx))
        return OldIdx;
  return NoIndex;
}

/// Returns the def that \p I is a clone of. A rematerialized instruction has
/// the debug location of \p User, the COPY or other user that needs it.
uint32_t PassDiff::findRematerialized(uint32_t I, uint32_t User) const {
  const MachineInstr &MI = *New[I].MI;
  if (User == NoIndex || Old[User].Desc == New[I].Desc || MI.isCopy() ||
      (isErased(User) && !Old[User].isCopy()) || MI.isPreISelOpcode() ||
      MI.getMF()->getRegInfo().isSSA())
    return NoIndex;
  for (Register Reg : Old.getUses(User))
    for (int Depth = 0; Depth < MaxCopyChainDepth; ++Depth) {
      const uint32_t OldDef = findUniqueOldDef(Reg);
      if (OldDef != NoIndex && Old[OldDef].Desc == New[I].Desc &&
          Old.getUses(OldDef).size() == New.getUses(I).size())
        return OldDef;
      if (OldDef == NoIndex || !Old[OldDef].isCopy())
        break;
      Reg = Old.getUses(OldDef).front();
    }
  return NoIndex;
}

/// MIR builders keep the debug location of the last instruction that they
/// built, so a defined register is more reliable than a tag. The exception is a
/// tagged instruction that takes over the register of its user.
bool PassDiff::keepsTag(uint32_t I, uint32_t Tagged,
                        uint32_t ReplacedDef) const {
  if (!isErased(Tagged) || !isErased(ReplacedDef) || TagCounts[ReplacedDef] ||
      Old[ReplacedDef].Desc == New[I].Desc)
    return false;
  // A store with writeback defines the register of the increment.
  return Old[Tagged].Desc == New[I].Desc || Old[ReplacedDef].isCopy() ||
         (New[I].Desc->mayStore() && Old[Tagged].Desc->mayStore()) ||
         (TagCounts[Tagged] == 1 &&
          any_of(Old.getUses(ReplacedDef), [&](Register Reg) {
            return findUniqueOldDef(Reg) == Tagged;
          }));
}

void PassDiff::attributeCreated(uint32_t I) {
  const MachineInstr &MI = *New[I].MI;
  const uint32_t Tagged = findTagged(I), ReplacedDef = findReplacedDef(I);
  if (const uint32_t Original = findRematerialized(I, Tagged);
      Original != NoIndex) {
    const bool IsForPHI = Old[Original].History.BelongsToUsers &&
                          Old[Tagged].History.IsPHI && isErased(Tagged);
    setSource(I, IsForPHI ? Tagged : Original);
    HasChild.set(Tagged);
    return mergeErased(I, Tagged);
  }
  uint32_t Source =
      findMemorySource(I, ReplacedDef == NoIndex ? Tagged : ReplacedDef);
  if (Source == NoIndex && !keepsTag(I, Tagged, ReplacedDef))
    Source = ReplacedDef;
  const bool DefinesVirtualRegister =
      !New.getDefs(I).empty() && New.getDefs(I).front().isVirtual();
  const bool IsNewConstant =
      Source == NoIndex && !MI.isCopy() && isConstantMaterialization(New, I);
  // The jump to a merged tail has the location of the tail that it replaces.
  const bool IsJumpToTail = Tagged != NoIndex && MI.isUnconditionalBranch() &&
                            !Old[Tagged].Desc->isBranch() &&
                            TagCounts[Tagged] == 0;
  if (Source == NoIndex && Tagged != NoIndex && !IsJumpToTail &&
      !isConvertedPHI(I) &&
      (isErased(Tagged) || Old[Tagged].Desc == New[I].Desc ||
       !DefinesVirtualRegister))
    Source = Tagged;

  if (Source != NoIndex) {
    setSource(I, Source);
    mergeErased(I, ReplacedDef);
  }
  if (IsNewConstant && (Source == NoIndex || (!Old.getUses(Source).empty() &&
                                              !Old[Source].History.IsPHI)))
    New[I].History = {.BelongsToUsers = true};
}

/// If \p User now reads another register in place of an erased def's, the def
/// of that register replaces the erased one, as after CSE.
void PassDiff::matchReplacedOperands(uint32_t User) {
  const ArrayRef<Register> OldUses = Old.getUses(Sources[User]),
                           NewUses = New.getUses(User);
  if (OldUses.size() != NewUses.size() || OldUses == NewUses)
    return;
  for (auto [OldReg, NewReg] : zip_equal(OldUses, NewUses)) {
    const uint32_t OldDef = findUniqueOldDef(OldReg);
    const uint32_t NewDef = isErased(OldDef) && !is_contained(NewUses, OldReg)
                                ? findNewDef(NewReg)
                                : NoIndex;
    if (NewDef == NoIndex || Old[OldDef].Desc != New[NewDef].Desc)
      continue;
    if (!New[NewDef].History.isKnown()) {
      setSource(NewDef, OldDef);
    } else if (!HasChild[OldDef] && !isCreated(User)) {
      mergeErased(NewDef, OldDef);
      New[NewDef].History.BelongsToUsers |= Old[OldDef].History.BelongsToUsers;
    }
  }
}

/// Coalescing a COPY from a zero register makes each COPY of its result, such
/// as \p I, read that register. Like a rematerialized constant, it keeps its
/// line.
void PassDiff::matchPropagatedConstant(uint32_t I) {
  const Register Src = New.getUses(I).front();
  const uint32_t OldDef =
      Src.isPhysical() ? findUniqueOldDef(Old.getUses(Sources[I])[0]) : NoIndex;
  const MachineRegisterInfo &MRI = New[I].MI->getMF()->getRegInfo();
  if (!isErased(OldDef) || Old[OldDef].History.BelongsToUsers ||
      !MRI.getTargetRegisterInfo()->isConstantPhysReg(Src))
    return;
  const Lineage Copy = std::exchange(New[I].History, Old[OldDef].History);
  New[I].History.merge(Copy);
}

void PassDiff::inheritFromUsers() {
  std::vector<uint32_t> Worklist;
  for (uint32_t I : CreatedInstrs)
    if (!New[I].History.isKnown() && !New.getDefs(I).empty() &&
        New.getDefs(I).front().isVirtual())
      Worklist.push_back(I);
  // The first iteration misses a def that follows its user, a PHI.
  for (size_t OldSize = 0;
       std::exchange(OldSize, Worklist.size()) != Worklist.size();
       erase_if(Worklist, [&](uint32_t I) { return New[I].History.isKnown(); }))
    for (uint32_t I : reverse(Worklist)) {
      const uint32_t Tagged = findTagged(I);
      uint32_t FirstUser = NoIndex;
      bool AgreesWithTag = false;
      for (const MachineInstr &UserMI :
           New[I].MI->getMF()->getRegInfo().use_nodbg_instructions(
               New.getDefs(I).front())) {
        const uint32_t User = New.findIndex(&UserMI);
        if (User == NoIndex || !New[User].History.isKnown())
          continue;
        AgreesWithTag = Tagged != NoIndex && Sources[User] == Tagged;
        FirstUser = AgreesWithTag ? User : std::min(FirstUser, User);
        if (AgreesWithTag)
          break;
      }
      if (FirstUser == NoIndex)
        continue;
      // PHI elimination gives each incoming COPY the register that it reads.
      const bool IsPHICopy = New[FirstUser].History.IsPHI &&
                             isCreated(FirstUser) && New[FirstUser].isCopy();
      const bool BelongsToUsers = New[I].History.BelongsToUsers;
      New[I].History =
          New[FirstUser].History.getAuxiliary(!AgreesWithTag && !IsPHICopy);
      New[I].History.IsPHI = IsPHICopy;
      New[I].History.BelongsToUsers = BelongsToUsers && !IsPHICopy;
      Sources[I] = AgreesWithTag ? Tagged : NoIndex;
    }
}

/// Passes replace a block's branches without keeping their debug locations.
void PassDiff::attributeBranch(uint32_t I, const IRTracker *IR) {
  const MachineBasicBlock &MBB = *New[I].Block;
  uint32_t Source = NoIndex;
  for (uint32_t OldIdx : getErasedInstrs(&MBB))
    if (Old[OldIdx].Desc->isBranch() &&
        (Source == NoIndex || Old[OldIdx].Desc->isConditionalBranch() ==
                                  New[I].Desc->isConditionalBranch()))
      Source = OldIdx;
  if (New[I].Desc->isConditionalBranch() &&
      (Source == NoIndex || !Old[Source].Desc->isConditionalBranch()))
    if (const uint32_t Original = findDuplicatedBranch(I); Original != NoIndex)
      Source = Original;
  Lineage &History = New[I].History;
  if (Source != NoIndex)
    return setSource(I, Source);
  if (I > 0 && New[I - 1].Block == &MBB && New[I - 1].Desc->isBranch())
    History = New[I - 1].History.getAuxiliary(/*ByInference=*/true);
  else if (IR && MBB.getBasicBlock() && MBB.getBasicBlock()->getTerminator())
    History = IR->getLineage(&MBB.getBasicBlock()->back())
                  .getAuxiliary(/*ByInference=*/true);
  // A split edge continues the branch of its predecessor.
  for (const MachineBasicBlock *Pred : MBB.predecessors())
    if (auto It = Pred->getFirstTerminator();
        !History.isKnown() && It != Pred->end())
      History =
          New[New.findIndex(&*It)].History.getAuxiliary(/*ByInference=*/true);
}

void PassDiff::attributeRemaining(uint32_t I) {
  Lineage &History = New[I].History;
  if (const uint32_t Tagged = findTagged(I); Tagged != NoIndex)
    History = Old[Tagged].History.getAuxiliary(/*ByInference=*/false);
  // Some passes rebuild an instruction in place of moving or changing it.
  if (!History.isKnown() && !New.getDefs(I).empty() &&
      !New[I].MI->getFlag(MachineInstr::FrameSetup) &&
      !New[I].MI->getFlag(MachineInstr::FrameDestroy))
    for (uint32_t OldIdx : getErasedInstrs(New[I].Block).take_front(256))
      if (isDropped(OldIdx) && Old.getDefs(OldIdx) == New.getDefs(I)) {
        setSource(I, OldIdx);
        History.IsInferred = true;
        return;
      }
  for (Register Reg : New.getUses(I))
    if (const uint32_t Def = findNewDef(Reg); !History.isKnown() &&
                                              Def != NoIndex &&
                                              !New[Def].History.BelongsToUsers)
      History = New[Def].History.getAuxiliary(/*ByInference=*/true);
}

void PassDiff::attributeNewInstrs(const IRTracker *IR) {
  // Without old instructions, the selector's lineages are already set.
  if (Old.size())
    for (uint32_t I : CreatedInstrs)
      if (!New[I].History.isKnown() && !New[I].History.AllocatorKind)
        attributeCreated(I);
  const bool IsSSA = New.size() && New[0].MI->getMF()->getRegInfo().isSSA();
  for (uint32_t I = 0; I < New.size() && !ErasedInstrs.empty(); ++I) {
    if (Sources[I] == NoIndex)
      continue;
    if (IsSSA)
      matchReplacedOperands(I);
    // Merged accesses have the memory operands of all their parts.
    if (New[I].MI->getNumMemOperands() > 1)
      for (const MachineMemOperand *MMO : New[I].MI->memoperands())
        mergeErased(I, ErasedAccesses.lookup_or(MMO, NoIndex));
    if (isCreated(I))
      continue;
    if (!IsSSA && New[I].isCopy() && Old[Sources[I]].isCopy())
      matchPropagatedConstant(I);
    if (New[I].Tag != Old[Sources[I]].Tag)
      mergeErased(I, findTagged(I));
    if (IsSSA && New.getDefs(I) != Old.getDefs(Sources[I]))
      mergeErased(I, findReplacedDef(I));
  }
  for (uint32_t I : CreatedInstrs)
    if (!New[I].History.isKnown() && New[I].Desc->isBranch())
      attributeBranch(I, IR);
  inheritFromUsers();
  for (uint32_t I : CreatedInstrs)
    if (!New[I].History.isKnown())
      attributeRemaining(I);
  inheritFromUsers();
  assignConstantsToPHIs();
  if (!ErasedInstrs.empty() && New.size() &&
      New[0].MI->getMF()->getProperties().hasNoVRegs()) {
    matchDuplicatedTails();
    matchMergedTails();
  }
  for (uint32_t I = 0; IR && IsSSA && I < New.size(); ++I)
    matchReassociated(I);
}

} // namespace mirls
