#include "selectors/embedded/trace/SpillLineage.h"
#include "selectors/embedded/trace/RegisterPressure.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;

namespace mirls {

void EliminatedPHIs::update(const PassDiff &Diff) {
  if (!Diff.New.size())
    return;
  const MachineRegisterInfo &MRI = Diff.New[0].MI->getMF()->getRegInfo();
  if (MRI.isSSA() || !MRI.getNumVirtRegs())
    return;
  RegisterCount = std::max(RegisterCount, MRI.getNumVirtRegs());
  CoalescedRegisters.grow(RegisterCount);
  for (uint32_t OldIdx : Diff.ErasedInstrs) {
    const TrackedInstr &Instr = Diff.Old[OldIdx];
    const ArrayRef<Register> Defs = Diff.Old.getDefs(OldIdx);
    if (Instr.getOpcode() == TargetOpcode::PHI)
      PHIsByBlock[Instr.Block].emplace_back(Defs.front(), Instr.History);
    else if (Instr.isCopy() && Diff.isDropped(OldIdx) && Defs[0].isVirtual() &&
             Diff.Old.getUses(OldIdx)[0].isVirtual())
      CoalescedRegisters.join(Defs[0].virtRegIndex(),
                              Diff.Old.getUses(OldIdx)[0].virtRegIndex());
  }
}

const Lineage *EliminatedPHIs::findPHI(const MachineBasicBlock &MBB,
                                       Register Reg) const {
  auto It = PHIsByBlock.find(&MBB);
  if (It == PHIsByBlock.end() || Reg.virtRegIndex() >= RegisterCount)
    return nullptr;
  for (const auto &[PHIReg, History] : It->second)
    if (CoalescedRegisters.findLeader(PHIReg.virtRegIndex()) ==
        CoalescedRegisters.findLeader(Reg.virtRegIndex()))
      return &History;
  return nullptr;
}

namespace {

class SpillAttributor {
public:
  SpillAttributor(PassDiff &Diff, const AllocatorState &Allocator,
                  const EliminatedPHIs &PHIs, std::vector<SpillRecord> &Records)
      : Diff(Diff), Allocator(Allocator), PHIs(PHIs), Records(Records),
        MF(*Diff.New[0].MI->getMF()) {}

  void run();

private:
  struct SpillInstr {
    uint32_t Index;
    SpillKind Kind;
    /// The register that is stored, loaded or copied to.
    Register Reg;
    int FrameIndex = 0;
  };

  Register getOriginal(Register Reg) const {
    return Reg.isVirtual() && Allocator.VRM ? Allocator.VRM->getOriginal(Reg)
                                            : Reg;
  }
  std::optional<SpillInstr> classifyInstr(uint32_t I) const;
  Register getSpilledRegister(const SpillInstr &Instr) const;
  uint32_t findFoldedCopy(const SpillInstr &Instr) const;
  const Lineage *findVirtualValue(uint32_t I, Register Original) const;
  const Lineage *findPhysicalValue(uint32_t I, Register Reg) const;
  const Lineage *findValue(const SpillInstr &Instr) const;
  void attributeInstr(const SpillInstr &Instr);

  PassDiff &Diff;
  const AllocatorState &Allocator;
  const EliminatedPHIs &PHIs;
  std::vector<SpillRecord> &Records;
  const MachineFunction &MF;
  DenseMap<int, Register> RegistersBySlot;
  /// The value of the last spill to each slot.
  DenseMap<int, Lineage> ValuesBySlot;
  std::optional<PressureCounter> Pressure;
};

} // namespace

std::optional<SpillAttributor::SpillInstr>
SpillAttributor::classifyInstr(uint32_t I) const {
  const MachineInstr &MI = *Diff.New[I].MI;
  if (MI.isCopy()) {
    const Register Dst = MI.getOperand(0).getReg();
    if (Dst.isVirtual() &&
        getOriginal(Dst) == getOriginal(MI.getOperand(1).getReg()))
      return SpillInstr{I, SpillKind::Copy, Dst};
    return std::nullopt;
  }
  // An instruction with a folded memory operand keeps its own origin.
  if (const uint32_t Tagged = Diff.findTagged(I);
      Diff.isErased(Tagged) && !Diff.Old[Tagged].isCopy() &&
      !Diff.Old.getUses(Tagged).empty() && Allocator.VRM)
    return std::nullopt;
  const auto *Slot = find_if(MI.operands(), [&](const MachineOperand &MO) {
    return MO.isFI() && MF.getFrameInfo().isSpillSlotObjectIndex(MO.getIndex());
  });
  const auto *Value = find_if(MI.operands(), [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg();
  });
  if (Slot == MI.operands_end() || Value == MI.operands_end())
    return std::nullopt;
  return SpillInstr{I, MI.mayStore() ? SpillKind::Spill : SpillKind::Reload,
                    Value->getReg(), Slot->getIndex()};
}

/// Returns the virtual register, as it was before allocation, that \p Instr
/// spills, reloads or splits. The result is physical for the fast allocator.
Register SpillAttributor::getSpilledRegister(const SpillInstr &Instr) const {
  const Register Original = getOriginal(Instr.Reg);
  return Instr.Kind == SpillKind::Copy
             ? Original
             : RegistersBySlot.lookup_or(Instr.FrameIndex, Original);
}

/// Returns the erased COPY to or from the spilled register that \p Instr
/// replaces, or NoIndex.
uint32_t SpillAttributor::findFoldedCopy(const SpillInstr &Instr) const {
  Register Dst = getSpilledRegister(Instr), Src = getOriginal(Instr.Reg);
  if (Dst == Src)
    return NoIndex;
  if (Instr.Kind == SpillKind::Reload)
    std::swap(Dst, Src);
  for (uint32_t OldIdx : Diff.getErasedInstrs(Diff.New[Instr.Index].Block))
    if (Diff.Old[OldIdx].isCopy() && Diff.isDropped(OldIdx) &&
        Diff.Old.getDefs(OldIdx)[0] == Dst &&
        Diff.Old.getUses(OldIdx)[0] == Src)
      return OldIdx;
  return NoIndex;
}

/// Returns the def or PHI of \p Original that reaches the new instruction \p I.
const Lineage *SpillAttributor::findVirtualValue(uint32_t I,
                                                 Register Original) const {
  const ArrayRef<uint32_t> Defs = Diff.getOldDefs(Original);
  if (Defs.size() <= 1)
    return Defs.empty() ? nullptr : &Diff.Old[Defs.front()].History;
  // Old instructions are in order, so the last one before I bounds the defs.
  const MachineBasicBlock *StartBlock = Diff.New[I].Block;
  uint32_t End = 0;
  for (; I > 0 && Diff.New[I - 1].Block == StartBlock && End == 0; --I)
    if (const uint32_t Source = Diff.getSource(I - 1);
        Source != NoIndex && Diff.Old[Source].Block == StartBlock)
      End = Source + 1;

  SmallVector<const MachineBasicBlock *> Worklist = {StartBlock};
  SmallPtrSet<const MachineBasicBlock *, 8> Visited;
  for (size_t Next = 0; Next < Worklist.size(); ++Next, End = NoIndex) {
    for (uint32_t Def : reverse(Defs))
      if (Def < End && Diff.Old[Def].Block == Worklist[Next])
        return &Diff.Old[Def].History;
    if (const Lineage *PHI = PHIs.findPHI(*Worklist[Next], Original))
      return PHI;
    for (const MachineBasicBlock *Pred : Worklist[Next]->predecessors())
      if (Visited.insert(Pred).second)
        Worklist.push_back(Pred);
  }
  return &Diff.Old[Defs.front()].History;
}

/// The fast allocator spills a value in the block that defines it.
const Lineage *SpillAttributor::findPhysicalValue(uint32_t I,
                                                  Register Reg) const {
  const MachineBasicBlock *MBB = Diff.New[I].Block;
  const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  for (; I > 0 && Diff.New[I - 1].Block == MBB; --I)
    if (const TrackedInstr &Def = Diff.New[I - 1];
        Def.MI->modifiesRegister(Reg, TRI))
      return Def.History.isKnown() ? &Def.History : nullptr;
  // The COPY from a live-in register was erased as an identity copy.
  for (uint32_t OldIdx : Diff.getErasedInstrs(MBB))
    if (Diff.Old[OldIdx].isCopy() &&
        TRI->regsOverlap(Diff.Old.getUses(OldIdx)[0], Reg))
      return &Diff.Old[OldIdx].History;
  return nullptr;
}

const Lineage *SpillAttributor::findValue(const SpillInstr &Instr) const {
  const Register Reg = Instr.Kind == SpillKind::Spill
                           ? getOriginal(Instr.Reg)
                           : getSpilledRegister(Instr);
  if (Reg.isVirtual())
    return findVirtualValue(Instr.Index, Reg);
  if (Instr.Kind == SpillKind::Spill)
    return findPhysicalValue(Instr.Index, Reg);
  auto It = ValuesBySlot.find(Instr.FrameIndex);
  return It == ValuesBySlot.end() ? nullptr : &It->second;
}

void SpillAttributor::attributeInstr(const SpillInstr &Instr) {
  const uint32_t FoldedCopy = findFoldedCopy(Instr);
  const Lineage *Value = findValue(Instr);
  if (FoldedCopy != NoIndex && Instr.Kind == SpillKind::Spill &&
      (!Value || !Instr.Reg.isVirtual() || Value->BelongsToUsers))
    Value = &Diff.Old[FoldedCopy].History;
  SpillRecord Record{.Kind = Instr.Kind};
  Lineage History;
  if (Value) {
    Record.ValueTag = Value->getFirstParent();
    Record.IsConstant = Value->BelongsToUsers && !Value->AllocatorKind;
    History = Value->getAuxiliary(/*ByInference=*/false);
  }
  if (Value && Instr.Kind == SpillKind::Spill)
    ValuesBySlot[Instr.FrameIndex] = Lineage(*Value);
  History.BelongsToUsers = Instr.Kind == SpillKind::Reload ||
                           (Instr.Kind == SpillKind::Copy && Record.IsConstant);
  if (FoldedCopy != NoIndex) {
    Diff.setSource(Instr.Index, FoldedCopy);
    if (Instr.Kind == SpillKind::Reload)
      History = Diff.Old[FoldedCopy].History;
    else
      History.merge(Diff.Old[FoldedCopy].History);
  }
  if (const Register Reg = getSpilledRegister(Instr);
      Pressure && Reg.isVirtual())
    Pressure->fillRecord(*Diff.New[Instr.Index].MI, Reg, Record);
  History.AllocatorKind = Instr.Kind;
  History.SpillIndex = Records.size();
  Records.push_back(std::move(Record));
  Diff.New[Instr.Index].History = std::move(History);
}

void SpillAttributor::run() {
  std::vector<SpillInstr> Instrs;
  for (uint32_t I : Diff.CreatedInstrs)
    if (std::optional<SpillInstr> Instr = classifyInstr(I))
      Instrs.push_back(*Instr);
  if (Instrs.empty())
    return;
  if (Allocator.isAvailable()) {
    for (unsigned I : seq(MF.getRegInfo().getNumVirtRegs()))
      if (const Register Reg = Register::index2VirtReg(I);
          Allocator.VRM->getStackSlot(Reg) != VirtRegMap::NO_STACK_SLOT)
        RegistersBySlot[Allocator.VRM->getStackSlot(Reg)] = getOriginal(Reg);
    Pressure.emplace(MF, Allocator, Diff.New);
  }
  for (const SpillInstr &Instr : Instrs)
    attributeInstr(Instr);
  // A reload can precede the spill in the layout.
  for (const SpillInstr &Instr : Instrs)
    if (Lineage &History = Diff.New[Instr.Index].History; !History.isKnown())
      if (const Lineage *Value = findValue(Instr)) {
        History.Parents = {Value->getFirstParent()};
        Records[History.SpillIndex].ValueTag = Value->getFirstParent();
      }
}

void attributeSpills(PassDiff &Diff, const AllocatorState &Allocator,
                     const EliminatedPHIs &PHIs,
                     std::vector<SpillRecord> &Records) {
  if (!Diff.CreatedInstrs.empty())
    SpillAttributor(Diff, Allocator, PHIs, Records).run();
}

} // namespace mirls
