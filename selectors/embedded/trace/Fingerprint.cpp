#include "selectors/embedded/trace/Fingerprint.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace mirls {

static hash_code hashOperand(const MachineOperand &MO,
                             const MachineRegisterInfo &MRI) {
  if (!MO.isReg())
    return hash_value(MO);
  const Register Reg = MO.getReg();
  const hash_code Hash = hash_combine(
      Reg.id(), MO.getSubReg(), MO.isDef(), MO.isImplicit(), MO.isKill(),
      MO.isDead(), MO.isUndef(), MO.isInternalRead(), MO.isEarlyClobber(),
      MO.isTied(), Reg.isPhysical() && MO.isRenamable());
  if (!Reg.isVirtual())
    return Hash;
  return hash_combine(Hash, MRI.getRegClassOrRegBank(Reg).getOpaqueValue(),
                      MRI.getType(Reg).getUniqueRAWLLTData());
}

static hash_code hashInstruction(const MachineInstr &MI,
                                 const MachineRegisterInfo &MRI) {
  hash_code Hash =
      hash_combine(MI.getOpcode(), MI.getFlags(), MI.peekDebugInstrNum(),
                   MI.getPreInstrSymbol(), MI.getPostInstrSymbol());
  for (const MachineOperand &MO : MI.operands())
    Hash = hash_combine(Hash, hashOperand(MO, MRI));
  for (const MachineMemOperand *MMO : MI.memoperands())
    Hash = hash_combine(Hash, MMO, MMO->getFlags(), MMO->getOffset(),
                        MMO->getOpaqueValue(), MMO->getAlign().value(),
                        MMO->getMemoryType().getUniqueRAWLLTData());
  return Hash;
}

hash_code computeFingerprint(const MachineFunction &MF) {
  hash_code Hash =
      hash_combine(MF.size(), MF.getFrameInfo().getSavePoints().size());
  for (const MachineBasicBlock &MBB : MF) {
    Hash = hash_combine(Hash, &MBB, MBB.getAlignment().value(),
                        MBB.hasAddressTaken(), MBB.isEHPad(),
                        MBB.getSectionID().Type, MBB.getSectionID().Number,
                        MBB.getCallFrameSize());
    for (auto SuccIt = MBB.succ_begin(); SuccIt != MBB.succ_end(); ++SuccIt)
      Hash = hash_combine(Hash, *SuccIt,
                          MBB.getSuccProbability(SuccIt).getNumerator());
    for (const MachineBasicBlock::RegisterMaskPair &LiveIn : MBB.liveins_dbg())
      Hash = hash_combine(Hash, LiveIn.PhysReg.id(),
                          LiveIn.LaneMask.getAsInteger());
    for (const MachineInstr &MI : MBB.instrs())
      Hash = hash_combine(Hash, hashInstruction(MI, MF.getRegInfo()));
  }
  return Hash;
}

} // namespace mirls
