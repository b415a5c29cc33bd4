#include "selectors/embedded/liveness/Liveness.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBundle.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace mirls {

bool isExternalRead(const MachineOperand &MO) {
  return MO.isReg() && MO.isUse() && MO.readsReg() &&
         !MO.getParent()->isDebugInstr() && !MO.getParent()->isPHI();
}

Liveness::Liveness(const MachineFunction &MF, const UnitMap &Units)
    : MF(MF), Units(Units), RegMasks(MF.getNumBlockIDs()) {
  for (const MachineBasicBlock &MBB : MF)
    scanBlock(MBB);
}

void Liveness::addRead(Unit U, const ExposedRead &Read) {
  std::unique_ptr<UnitState> &State = States[U];
  if (!State)
    State = std::make_unique<UnitState>();
  State->Reads.push_back(Read);
}

void Liveness::addPHIReads(const MachineInstr &PHI) {
  for (unsigned I = 1; I + 1 < PHI.getNumOperands(); I += 2) {
    const MachineOperand &MO = PHI.getOperand(I), &Edge = PHI.getOperand(I + 1);
    if (MO.isReg() && MO.readsReg() && Edge.isMBB())
      for (Unit U : Units.getUnits(MO))
        addRead(U, {Edge.getMBB(), {&PHI, MO.getReg(), &MO}, true});
  }
}

void Liveness::addReturnReads(const MachineBasicBlock &MBB) {
  if (!MBB.isReturnBlock() || !MF.getFrameInfo().isCalleeSavedInfoValid())
    return;
  for (const CalleeSavedInfo &Info : MF.getFrameInfo().getCalleeSavedInfo())
    if (Info.isRestored())
      for (Unit U : Units.getUnits(Info.getReg()))
        addRead(U, {&MBB, {&MBB.back(), Info.getReg()}, true});
}

void Liveness::scanBlock(const MachineBasicBlock &MBB) {
  for (const MachineInstr &Bundle : MBB) {
    if (Bundle.isPHI())
      addPHIReads(Bundle);
    for (const MachineOperand &MO : const_mi_bundle_ops(Bundle))
      if (isExternalRead(MO))
        for (Unit U : Units.getUnits(MO))
          if (!isOverwritten(MBB, U))
            addRead(U, {&MBB, {MO.getParent(), MO.getReg(), &MO}, false});
    auto &Masks = RegMasks[MBB.getNumber()];
    for (const MachineOperand &MO : const_mi_bundle_ops(Bundle)) {
      if (MO.isRegMask() && !is_contained(Masks, MO.getRegMask()))
        Masks.push_back(MO.getRegMask());
      if (MO.isReg() && MO.isDef())
        for (Unit U : Units.getOverwrittenUnits(MO))
          Defs.insert({MBB.getNumber(), U});
    }
  }
  addReturnReads(MBB);
}

bool Liveness::isOverwritten(const MachineBasicBlock &MBB, Unit U) const {
  return Defs.contains({MBB.getNumber(), U}) ||
         any_of(RegMasks[MBB.getNumber()], [&](const uint32_t *Mask) {
           return Units.isClobbered(U, Mask);
         });
}

/// Returns a rank that is greater for a register than for its sub-registers.
unsigned Liveness::getWidthRank(Register Reg) const {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  return Reg.isPhysical() ? range_size(TRI.subregs(Reg)) : 0;
}

/// Walks from each read against the control flow, up to the defs.
const Liveness::UnitState *Liveness::solveUnit(Unit U) {
  const auto It = States.find(U);
  if (It == States.end())
    return nullptr;
  UnitState &State = *It->second;
  if (std::exchange(State.IsSolved, true))
    return &State;
  if (!Units.isVirtual(U))
    stable_sort(State.Reads, [&](const ExposedRead &A, const ExposedRead &B) {
      return getWidthRank(A.Read.Reg) > getWidthRank(B.Read.Reg);
    });
  SmallVector<const MachineBasicBlock *> Worklist;
  for (const ExposedRead &Exposed : State.Reads) {
    auto MarkLiveOut = [&](const MachineBasicBlock *MBB) {
      if (State.LiveOut.try_emplace(MBB, &Exposed.Read).second &&
          !isOverwritten(*MBB, U))
        Worklist.push_back(MBB);
    };
    if (Exposed.IsAtEnd)
      MarkLiveOut(Exposed.MBB);
    else
      Worklist.push_back(Exposed.MBB);
    while (!Worklist.empty())
      if (const MachineBasicBlock *MBB = Worklist.pop_back_val();
          State.LiveIn.try_emplace(MBB, &Exposed.Read).second)
        for_each(MBB->predecessors(), MarkLiveOut);
  }
  return &State;
}

const RegisterRead *Liveness::findLiveInRead(const MachineBasicBlock &MBB,
                                             Unit U) {
  const UnitState *State = solveUnit(U);
  return State ? State->LiveIn.lookup(&MBB) : nullptr;
}

const RegisterRead *Liveness::findLiveOutRead(const MachineBasicBlock &MBB,
                                              Unit U) {
  const UnitState *State = solveUnit(U);
  return State ? State->LiveOut.lookup(&MBB) : nullptr;
}

std::vector<Liveness::LiveUnits>
Liveness::computeLiveUnits(BlockReads UnitState::*Boundary) {
  std::vector<LiveUnits> Result(MF.getNumBlockIDs());
  for (Unit U : make_first_range(States))
    for (const auto &[MBB, Read] : solveUnit(U)->*Boundary)
      Result[MBB->getNumber()][U] = Read->Reg;
  return Result;
}

std::vector<Liveness::LiveUnits> Liveness::computeLiveIns() {
  return computeLiveUnits(&UnitState::LiveIn);
}

std::vector<Liveness::LiveUnits> Liveness::computeLiveOuts() {
  return computeLiveUnits(&UnitState::LiveOut);
}

void Liveness::stepBackward(const MachineInstr &Bundle, LiveUnits &Live) const {
  for (const MachineOperand &MO : const_mi_bundle_ops(Bundle)) {
    UnitList Overwritten;
    if (MO.isRegMask())
      copy_if(make_first_range(Live), std::back_inserter(Overwritten),
              [&](Unit U) { return Units.isClobbered(U, MO.getRegMask()); });
    else if (MO.isReg() && MO.isDef())
      Overwritten = Units.getOverwrittenUnits(MO);
    for (Unit U : Overwritten)
      Live.erase(U);
  }
  for (const MachineOperand &MO : const_mi_bundle_ops(Bundle))
    if (isExternalRead(MO))
      for (Unit U : Units.getUnits(MO))
        if (Register &Widest = Live[U];
            getWidthRank(MO.getReg()) >= getWidthRank(Widest))
          Widest = MO.getReg();
}

std::vector<Register> Liveness::getRegisters(const LiveUnits &Live) const {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  DenseSet<Register> Candidates;
  for (Register Reg : make_second_range(Live)) {
    if (Reg.isVirtual()) {
      Candidates.insert(Reg);
      continue;
    }
    for (MCRegister SubReg : TRI.subregs_inclusive(Reg))
      if (const UnitList SubUnits = Units.getUnits(SubReg);
          !SubUnits.empty() &&
          all_of(SubUnits, [&](Unit U) { return Live.contains(U); }))
        Candidates.insert(SubReg);
  }
  std::vector<Register> Registers;
  for (Register Reg : Candidates)
    if (Reg.isVirtual() || none_of(TRI.superregs(Reg), [&](MCRegister Super) {
          return Candidates.contains(Super);
        }))
      Registers.push_back(Reg);
  sort(Registers, [](Register A, Register B) { return A.id() < B.id(); });
  return Registers;
}

} // namespace mirls
