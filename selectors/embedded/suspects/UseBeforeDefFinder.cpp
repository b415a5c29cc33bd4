#include "selectors/embedded/suspects/UseBeforeDefFinder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace mirls {

UseBeforeDefFinder::UseBeforeDefFinder(const MachineFunction &MF)
    : MF(MF), DefinedRegs(MF.getRegInfo().getNumVirtRegs()),
      ReportedRegs(DefinedRegs) {
  // Treat live-in virtual registers as defined: instruction selection later
  // inserts the copies from their physical registers.
  for (auto [PhysReg, VirtReg] : MF.getRegInfo().liveins())
    if (VirtReg.isVirtual() && MF.getRegInfo().def_empty(VirtReg))
      DefinedRegs.set(VirtReg.virtRegIndex());
}

bool UseBeforeDefFinder::isUseBeforeDef(const MachineInstr &MI, Register Reg) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const MachineBasicBlock *UseMBB = MI.getParent();
  const bool HasEarlierDef = DefinedRegs[Reg.virtRegIndex()];
  if (UseMBB->isEntryBlock() || MRI.def_empty(Reg))
    return !HasEarlierDef;
  // With multiple defs, a path without a def may be infeasible.
  if (MRI.tracksLiveness() || !MRI.isSSA())
    return false;
  const MachineBasicBlock *DefMBB = MRI.def_instr_begin(Reg)->getParent();
  if (DefMBB == UseMBB || DefMBB->isEntryBlock())
    return DefMBB == UseMBB && !HasEarlierDef;
  if (!Dominators)
    Dominators.emplace(const_cast<MachineFunction &>(MF));
  return !Dominators->dominates(DefMBB, UseMBB);
}

SmallVector<unsigned, 2>
UseBeforeDefFinder::visitInstr(const MachineInstr &MI) {
  SmallVector<unsigned, 2> OpIndices;
  if (DefinedRegs.empty())
    return OpIndices;
  if (!MI.isPHI() && !MI.isDebugInstr() && !MI.isBundle())
    for (const MachineOperand &Use : MI.all_uses()) {
      const Register Reg = Use.getReg();
      if (!Reg.isVirtual() || !Use.readsReg() ||
          ReportedRegs[Reg.virtRegIndex()] || !isUseBeforeDef(MI, Reg))
        continue;
      ReportedRegs.set(Reg.virtRegIndex());
      OpIndices.push_back(Use.getOperandNo());
    }
  for (const MachineOperand &Def : MI.all_defs())
    if (Def.getReg().isVirtual())
      DefinedRegs.set(Def.getReg().virtRegIndex());
  return OpIndices;
}

} // namespace mirls
