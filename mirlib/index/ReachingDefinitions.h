// Computes reaching definitions of a physical register, across blocks and
// through aliasing registers.
#pragma once

#include "mirlib/index/ControlFlow.h"

namespace mirls {

/// A bit mask with one bit for each unit of the queried register.
using RegUnitMask = uint64_t;

/// The target's aliasing information for the queried register.
struct RegisterOverlap {
  RegUnitMask AllUnits = 0;
  /// Returns the units that \p Register, spelled with its `$`, shares with the
  /// queried register.
  llvm::function_ref<RegUnitMask(StringRef Register)> GetSharedUnits;
  /// Returns the units that the operand clobbers if it is a register mask.
  llvm::function_ref<RegUnitMask(const Operand &)> GetClobberedUnits;
};

/// A read or a write of some units of the queried register.
struct RegisterAccess {
  /// The register operand, or the register mask of a call.
  StringRef Text;
  uint32_t BlockIndex = 0;
  /// The accessing instruction, or null for a live-in at the start of the
  /// block.
  const Instruction *Instr = nullptr;
  RegUnitMask Units = 0;
  /// True for a read of a value that is defined in the same bundle.
  bool IsInternal = false;
};

/// Each query visits a block at most once per register unit.
class ReachingDefinitions {
public:
  /// \p Code, \p CFG and \p Overlap must outlive this object.
  ReachingDefinitions(const Body &Code, const ControlFlow &CFG,
                      const RegisterOverlap &Overlap)
      : Code(Code), CFG(CFG), Overlap(Overlap) {}

  /// Returns the writes that reach \p Read. A value defined outside the
  /// function counts as a write at the start of its entry block: a `liveins:`
  /// entry, or else a RegisterAccess with empty Text.
  std::vector<RegisterAccess>
  findReachingWrites(const RegisterAccess &Read) const;
  std::vector<RegisterAccess>
  findReachedReads(ArrayRef<RegisterAccess> Writes) const;

private:
  struct BlockWorklist;

  RegUnitMask addWrites(const Instruction &I, RegUnitMask QueryUnits,
                        std::vector<RegisterAccess> *Out) const;
  void addLiveInWrites(uint32_t Block, RegUnitMask QueryUnits,
                       std::vector<RegisterAccess> &Out) const;
  RegUnitMask scanBackwards(ArrayRef<Instruction> Instrs,
                            RegUnitMask QueryUnits,
                            std::vector<RegisterAccess> &Out) const;
  RegUnitMask scanForwards(ArrayRef<Instruction> Instrs, RegUnitMask LiveUnits,
                           std::vector<RegisterAccess> &Out) const;
  bool isEntryBlock(uint32_t Block) const;

  const Body &Code;
  const ControlFlow &CFG;
  const RegisterOverlap &Overlap;
};

} // namespace mirls
