// Propagates forwards which lanes of a virtual register some path has written.

#include "selectors/embedded/liveness/LivenessChecks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace mirls {

namespace {

class LaneChecker {
public:
  LaneChecker(const MachineRegisterInfo &MRI, Register Reg,
              WarningList &Warnings);

  void reportUndefinedReads(const OperandSet &ExplainedReads);

private:
  LaneBitmask getLanes(const MachineOperand &MO) const {
    return MO.getSubReg() ? MRI.getTargetRegisterInfo()->getSubRegIndexLaneMask(
                                MO.getSubReg())
                          : LaneBitmask::getAll();
  }
  LaneBitmask applyDefs(const MachineInstr &MI, LaneBitmask Written) const;
  LaneBitmask getLanesAtEnd(const MachineBasicBlock &MBB) const;
  void propagateLanes();

  const MachineRegisterInfo &MRI;
  const Register Reg;
  WarningList &Warnings;
  /// The instructions that access Reg, in layout order.
  MapVector<const MachineBasicBlock *, SmallVector<const MachineInstr *>>
      InstrsByBlock;
  DenseMap<const MachineBasicBlock *, LaneBitmask> LanesAtStart;
};

} // namespace

LaneChecker::LaneChecker(const MachineRegisterInfo &MRI, Register Reg,
                         WarningList &Warnings)
    : MRI(MRI), Reg(Reg), Warnings(Warnings) {
  SmallVector<const MachineInstr *> Instrs(
      make_pointer_range(MRI.reg_nodbg_instructions(Reg)));
  sort(Instrs, [&](const MachineInstr *A, const MachineInstr *B) {
    return Warnings.getIndex(*A) < Warnings.getIndex(*B);
  });
  Instrs.erase(unique(Instrs), Instrs.end());
  for (const MachineInstr *MI : Instrs)
    if (!MI->isBundle())
      InstrsByBlock[MI->getParent()].push_back(MI);
}

LaneBitmask LaneChecker::applyDefs(const MachineInstr &MI,
                                   LaneBitmask Written) const {
  LaneBitmask NewLanes;
  for (const MachineOperand &MO : MI.all_defs()) {
    if (MO.getReg() != Reg)
      continue;
    NewLanes |= getLanes(MO);
    // In a bundle, each def that reads no earlier value has the flag.
    if (MO.isUndef() && !MI.isBundledWithPred())
      Written = LaneBitmask::getNone();
  }
  return Written | NewLanes;
}

LaneBitmask LaneChecker::getLanesAtEnd(const MachineBasicBlock &MBB) const {
  LaneBitmask Written = LanesAtStart.lookup(&MBB);
  if (const auto *It = InstrsByBlock.find(&MBB); It != InstrsByBlock.end())
    for (const MachineInstr *MI : It->second)
      Written = applyDefs(*MI, Written);
  return Written;
}

void LaneChecker::propagateLanes() {
  SmallVector<const MachineBasicBlock *> Worklist(
      make_first_range(InstrsByBlock));
  while (!Worklist.empty()) {
    const MachineBasicBlock *MBB = Worklist.pop_back_val();
    const LaneBitmask Written = getLanesAtEnd(*MBB);
    for (const MachineBasicBlock *Successor : MBB->successors())
      if (LaneBitmask &Lanes = LanesAtStart[Successor];
          (Written & ~Lanes).any()) {
        Lanes |= Written;
        Worklist.push_back(Successor);
      }
  }
}

void LaneChecker::reportUndefinedReads(const OperandSet &ExplainedReads) {
  // Propagation visits every reachable block, so it waits for a read that its
  // own block does not satisfy.
  bool IsPropagated = false;
  for (const auto &[MBB, Instrs] : InstrsByBlock) {
    LaneBitmask Written;
    bool InheritsLanes = true;
    for (const MachineInstr *MI : Instrs) {
      for (const MachineOperand &MO : MI->operands()) {
        // A sub-register def without `undef` reads the register as a whole.
        if (!MO.isReg() || MO.getReg() != Reg || !MO.readsReg() ||
            MI->isPHI() || ExplainedReads.contains(&MO))
          continue;
        const LaneBitmask Read = MO.isDef() ? ~LaneBitmask() : getLanes(MO);
        if ((Read & Written).any())
          continue;
        if (InheritsLanes && !std::exchange(IsPropagated, true))
          propagateLanes();
        const LaneBitmask Available =
            InheritsLanes ? Written | LanesAtStart.lookup(MBB) : Written;
        // A use that no def reaches at all is a use before def.
        if ((Read & Available).none() && (MO.isDef() || Available.any()))
          Warnings.addWarning(InstrWarning::UndefinedLane, MO);
      }
      Written = applyDefs(*MI, Written);
      InheritsLanes &= applyDefs(*MI, LaneBitmask::getAll()).all();
    }
  }
}

void checkLanes(const MachineFunction &MF, const OperandSet &ExplainedReads,
                WarningList &Warnings) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned Index : seq(MRI.getNumVirtRegs()))
    if (const Register Reg = Register::index2VirtReg(Index);
        any_of(MRI.def_operands(Reg), std::mem_fn(&MachineOperand::getSubReg)))
      LaneChecker(MRI, Reg, Warnings).reportUndefinedReads(ExplainedReads);
}

} // namespace mirls
