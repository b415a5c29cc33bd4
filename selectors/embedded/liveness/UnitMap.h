// Numbers the smallest parts of registers that can be live independently.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/CodeGen/MachineOperand.h"
#include "llvm/MC/LaneBitmask.h"
#include <vector>

namespace llvm {
class MachineFunction;
class MachineRegisterInfo;
class TargetRegisterInfo;
} // namespace llvm

namespace mirls {

/// A physical register unit, or a set of lanes of a virtual register that every
/// operand accesses together.
using Unit = unsigned;
using UnitList = llvm::SmallVector<Unit, 8>;

/// Reserved registers are always live, and artificial units, such as the upper
/// half of AArch64's `$x0`, are never accessed alone. Neither has a Unit.
class UnitMap {
public:
  /// \p MF need not pass the machine verifier.
  explicit UnitMap(const llvm::MachineFunction &MF);

  unsigned size() const { return NumPhysicalUnits + VirtualUnits.size(); }
  bool isVirtual(Unit U) const { return U >= NumPhysicalUnits; }

  UnitList
  getUnits(llvm::Register Reg,
           llvm::LaneBitmask Lanes = llvm::LaneBitmask::getAll()) const;
  /// Returns the units that the register operand \p MO names.
  UnitList getUnits(const llvm::MachineOperand &MO) const;
  /// Returns the units whose values do not survive the def \p MO. An `undef`
  /// def of a sub-register also discards the other lanes.
  UnitList getOverwrittenUnits(const llvm::MachineOperand &MO) const;

  /// \p U must be virtual.
  llvm::LaneBitmask getLanes(Unit U) const {
    return VirtualUnits[U - NumPhysicalUnits];
  }
  bool isClobbered(Unit U, const uint32_t *RegMask) const;

private:
  void addVirtualUnits(llvm::Register Reg);
  bool isTracked(Unit U) const;

  const llvm::MachineRegisterInfo &MRI;
  llvm::BitVector ReservedRegs;
  const llvm::TargetRegisterInfo &TRI;
  const unsigned NumPhysicalUnits;
  std::vector<llvm::LaneBitmask> VirtualUnits;
  /// For each virtual register, the index of its first element of VirtualUnits;
  /// then the size of VirtualUnits.
  std::vector<unsigned> FirstVirtualUnit;
};

} // namespace mirls
