#include "selectors/embedded/liveness/UnitMap.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace mirls {

UnitMap::UnitMap(const MachineFunction &MF)
    : MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()),
      NumPhysicalUnits(TRI.getNumRegUnits()) {
  // MRI has no reserved registers until the end of instruction selection.
  ReservedRegs = MRI.reservedRegsFrozen() ? MRI.getReservedRegs()
                                          : TRI.getReservedRegs(MF);
  FirstVirtualUnit.push_back(0);
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    addVirtualUnits(Register::index2VirtReg(Index));
    FirstVirtualUnit.push_back(VirtualUnits.size());
  }
}

/// Partitions the lanes of \p Reg by the sub-register indices of its operands.
void UnitMap::addVirtualUnits(Register Reg) {
  const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
  const size_t FirstIndex = VirtualUnits.size();
  VirtualUnits.push_back(Class ? Class->getLaneMask() : LaneBitmask::getAll());
  if (!Class)
    return;
  for (const MachineOperand &MO : MRI.reg_nodbg_operands(Reg)) {
    if (!MO.getSubReg())
      continue;
    const LaneBitmask Accessed = TRI.getSubRegIndexLaneMask(MO.getSubReg());
    for (size_t I : seq(FirstIndex, VirtualUnits.size()))
      if (const LaneBitmask Lanes = VirtualUnits[I];
          (Lanes & Accessed).any() && (Lanes & ~Accessed).any()) {
        VirtualUnits[I] &= Accessed;
        VirtualUnits.push_back(Lanes & ~Accessed);
      }
  }
}

bool UnitMap::isTracked(Unit U) const {
  const auto RegUnit = static_cast<MCRegUnit>(U);
  return !TRI.isArtificialRegUnit(RegUnit) &&
         !ReservedRegs[MCRegister(*MCRegUnitRootIterator(RegUnit, &TRI)).id()];
}

UnitList UnitMap::getUnits(Register Reg, LaneBitmask Lanes) const {
  UnitList Units;
  if (Reg.isVirtual()) {
    const unsigned Index = Reg.virtRegIndex();
    for (unsigned I : seq(FirstVirtualUnit[Index], FirstVirtualUnit[Index + 1]))
      if ((VirtualUnits[I] & Lanes).any())
        Units.push_back(NumPhysicalUnits + I);
  } else if (Reg.isPhysical() && !ReservedRegs[Reg.id()]) {
    for (MCRegUnitMaskIterator It(Reg, &TRI); It.isValid(); ++It)
      if (const auto U = static_cast<Unit>((*It).first);
          (Lanes.all() || ((*It).second & Lanes).any()) && isTracked(U))
        Units.push_back(U);
  }
  return Units;
}

UnitList UnitMap::getUnits(const MachineOperand &MO) const {
  if (MO.getReg().isVirtual() && MO.getSubReg())
    return getUnits(MO.getReg(), TRI.getSubRegIndexLaneMask(MO.getSubReg()));
  return getUnits(MO.getReg());
}

UnitList UnitMap::getOverwrittenUnits(const MachineOperand &MO) const {
  return MO.isUndef() ? getUnits(MO.getReg()) : getUnits(MO);
}

bool UnitMap::isClobbered(Unit U, const uint32_t *RegMask) const {
  return !isVirtual(U) &&
         MachineOperand::clobbersPhysReg(
             RegMask, *MCRegUnitRootIterator(static_cast<MCRegUnit>(U), &TRI));
}

} // namespace mirls
