#include "selectors/embedded/liveness/LivenessChecks.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace mirls {

/// Returns a register for the physical operand \p Input that the function does
/// not mention and need not save.
static MCRegister findUnusedRegister(const MachineOperand &Input) {
  const MachineInstr &MI = *Input.getParent();
  const MachineFunction &MF = *MI.getMF();
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  const TargetRegisterClass *Class =
      MF.getSubtarget().getInstrInfo()->getRegClass(MI.getDesc(),
                                                    Input.getOperandNo());
  if (!Class)
    return {};
  auto IsCalleeSaved = [&](MCRegister Reg) {
    for (const MCPhysReg *CSR = MRI.getCalleeSavedRegs(); CSR && *CSR; ++CSR)
      if (TRI.regsOverlap(Reg, *CSR))
        return true;
    return false;
  };
  for (MCRegister Reg : *Class)
    if (MRI.isAllocatable(Reg) &&
        !MRI.isPhysRegUsed(Reg, /*SkipRegMaskTest=*/true) &&
        !IsCalleeSaved(Reg))
      return Reg;
  return {};
}

/// Returns an input of the instruction of \p Def that \p Def may overwrite
/// before it is read. Implicit uses only extend live ranges.
static const MachineOperand *findOverlappingInput(const MachineOperand &Def,
                                                  const UnitMap &Units) {
  const MachineInstr &MI = *Def.getParent();
  const UnitList DefUnits = Units.getUnits(Def);
  for (const MachineOperand &Use : MI.all_uses())
    if (!Use.isImplicit() && !Use.isUndef() && !Use.isTied() &&
        any_of(Units.getUnits(Use),
               [&](Unit U) { return is_contained(DefUnits, U); }))
      return &Use;
  return nullptr;
}

void checkEarlyClobbers(const MachineFunction &MF, const UnitMap &Units,
                        WarningList &Warnings) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &Def : MI.all_defs()) {
        const MachineOperand *Input =
            Def.isEarlyClobber() ? findOverlappingInput(Def, Units) : nullptr;
        if (!Input)
          continue;
        InstrWarning &Warning =
            Warnings.addWarning(InstrWarning::EarlyClobberOverlap, Def);
        Warning.RelatedOperand = Input->getOperandNo();
        if (Input->getReg().isPhysical())
          if (const MCRegister Reg = findUnusedRegister(*Input))
            Warning.Replacements = {Warnings.getRegisterName(Reg)};
      }
}

} // namespace mirls
