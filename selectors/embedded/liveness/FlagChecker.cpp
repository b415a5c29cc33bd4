// Executes each block forwards as its flags and live-in list describe it, and
// compares the result with the reads in the block and after it.

#include "selectors/embedded/liveness/Liveness.h"
#include "selectors/embedded/liveness/LivenessChecks.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBundle.h"

using namespace llvm;

namespace mirls {

namespace {

struct UnitValue {
  enum ValueKind : uint8_t {
    /// The block has not accessed the unit, and it is not in the live-in list.
    Untouched,
    Valid,
    /// The flag of Cause ended the value.
    Ended,
    /// The register mask Cause destroyed the value.
    Clobbered,
    /// An `undef` def left the lane without a value, and had none to end.
    Undefined,
  };

  ValueKind Kind = Untouched;
  /// Whether the block has computed the value and not read it since.
  bool IsUnread = false;
  /// When Kind was set: the one-based position of a bundle, or 0 for a live-in.
  uint32_t Step = 0;
  const MachineOperand *Cause = nullptr;
};

class FlagChecker {
public:
  FlagChecker(const MachineFunction &MF, const UnitMap &Units,
              WarningList &Warnings);

  void checkBlock(const MachineBasicBlock &MBB);
  OperandSet takeExplainedReads() { return std::move(ExplainedReads); }

private:
  Liveness &getLiveness() {
    return Analysis ? *Analysis : Analysis.emplace(MF, Units);
  }
  void setValue(Unit U, UnitValue Value);
  bool isValid(Unit U) const;
  const MachineOperand *findEndingFlag(ArrayRef<Unit> ReadUnits,
                                       bool IsExplicit) const;
  void setRelatedRead(InstrWarning &Warning, const RegisterRead *Read);
  InstrWarning *reportFlag(const MachineOperand &Flag,
                           const RegisterRead *Read);

  void checkRead(const MachineOperand &MO);
  void applyKill(const MachineOperand &MO);
  void applyRegMask(const MachineOperand &MO);
  void applyUndefDef(const MachineOperand &MO);
  void applyDefs(const MachineInstr &MI);
  void visitBundle(const MachineInstr &Bundle);

  void checkLiveOuts(const MachineBasicBlock &MBB);
  const RegisterRead *findUnsatisfiedRead(const MachineBasicBlock &Successor,
                                          ArrayRef<Unit> LiveInUnits);
  void checkLiveIn(const MachineBasicBlock &MBB,
                   const MachineBasicBlock &Successor,
                   const MachineBasicBlock::RegisterMaskPair &LiveIn,
                   bool IsReadRequired);

  const MachineFunction &MF;
  const UnitMap &Units;
  WarningList &Warnings;
  /// Created on demand: code that is correct rarely needs it.
  std::optional<Liveness> Analysis;
  /// The units of the callee-saved registers that the function does not save.
  DenseSet<Unit> PristineUnits;
  OperandSet ReportedFlags, ExplainedReads;
  DenseSet<std::pair<const MachineBasicBlock *, MCRegister>> ReportedLiveIns;

  // The state of the current block.
  std::vector<UnitValue> Values;
  std::vector<Unit> TouchedPhysicalUnits, TouchedVirtualUnits;
  SmallVector<const MachineOperand *> RegMasks;
  uint32_t Step = 0;
};

} // namespace

FlagChecker::FlagChecker(const MachineFunction &MF, const UnitMap &Units,
                         WarningList &Warnings)
    : MF(MF), Units(Units), Warnings(Warnings), Values(Units.size()) {
  const BitVector PristineRegs = MF.getFrameInfo().getPristineRegs(MF);
  for (unsigned Reg : PristineRegs.set_bits())
    PristineUnits.insert_range(Units.getUnits(Reg));
}

void FlagChecker::setValue(Unit U, UnitValue Value) {
  if (Values[U].Kind == UnitValue::Untouched)
    (Units.isVirtual(U) ? TouchedVirtualUnits : TouchedPhysicalUnits)
        .push_back(U);
  Values[U] = Value;
}

bool FlagChecker::isValid(Unit U) const {
  if (Values[U].Kind == UnitValue::Untouched)
    return Units.isVirtual(U) || PristineUnits.contains(U);
  return Values[U].Kind == UnitValue::Valid;
}

static bool isUndefDef(const MachineOperand &MO) {
  return MO.isDef() && MO.isUndef() && !MO.isDead();
}

/// Returns the operand whose flag leaves a read of \p ReadUnits without its
/// value, or null. LLVM allows a read of a partly undefined register, so a flag
/// on a part is at fault only if an explicit read gets no newer value in the
/// other parts.
const MachineOperand *FlagChecker::findEndingFlag(ArrayRef<Unit> ReadUnits,
                                                  bool IsExplicit) const {
  const UnitValue *LastEnded = nullptr;
  std::optional<uint32_t> LastValidStep;
  for (Unit U : ReadUnits) {
    const UnitValue &Value = Values[U];
    if (isValid(U))
      LastValidStep = std::max(LastValidStep.value_or(0), Value.Step);
    if (Value.Kind != UnitValue::Ended)
      continue;
    // The discarded lane was written for no other read.
    if (Value.IsUnread)
      return Value.Cause;
    if (!LastEnded || Value.Step > LastEnded->Step)
      LastEnded = &Value;
  }
  if (!LastEnded ||
      (LastValidStep && (!IsExplicit || *LastValidStep >= LastEnded->Step)))
    return nullptr;
  return LastEnded->Cause;
}

void FlagChecker::setRelatedRead(InstrWarning &Warning,
                                 const RegisterRead *Read) {
  if (!Read)
    return;
  Warning.RelatedInstr = Warnings.getIndex(*Read->Instr);
  if (Read->Operand)
    Warning.RelatedOperand = Read->Operand->getOperandNo();
}

/// Returns null if \p Flag already has a warning.
InstrWarning *FlagChecker::reportFlag(const MachineOperand &Flag,
                                      const RegisterRead *Read) {
  if (Read)
    ExplainedReads.insert(Read->Operand);
  if (!ReportedFlags.insert(&Flag).second)
    return nullptr;
  InstrWarning &Warning =
      Warnings.addWarning(Flag.isUse()       ? InstrWarning::WrongKillFlag
                          : isUndefDef(Flag) ? InstrWarning::WrongUndefFlag
                                             : InstrWarning::WrongDeadFlag,
                          Flag);
  setRelatedRead(Warning, Read);
  return &Warning;
}

void FlagChecker::checkRead(const MachineOperand &MO) {
  const UnitList ReadUnits = Units.getUnits(MO);
  const MachineOperand *Flag = findEndingFlag(ReadUnits, !MO.isImplicit());
  if (Flag) {
    const RegisterRead Read{MO.getParent(), MO.getReg(), &MO};
    reportFlag(*Flag, &Read);
  }
  for (Unit U : ReadUnits) {
    Values[U].IsUnread = false;
    // Continue as if the flag were removed, to find the next wrong flag.
    if (Flag && Values[U].Cause == Flag)
      Values[U] = {UnitValue::Valid};
  }
}

void FlagChecker::applyKill(const MachineOperand &MO) {
  const Register Reg = MO.getReg();
  // A kill applies to all lanes of a virtual register, unless the instruction
  // also defines it.
  if (Reg.isVirtual() &&
      AnalyzeVirtRegInBundle(const_cast<MachineInstr &>(*MO.getParent()), Reg)
          .Writes)
    return;
  for (Unit U : Units.getUnits(Reg))
    if (isValid(U))
      setValue(U, {UnitValue::Ended, false, Step, &MO});
}

void FlagChecker::applyRegMask(const MachineOperand &MO) {
  if (RegMasks.empty() || RegMasks.back()->getRegMask() != MO.getRegMask())
    RegMasks.push_back(&MO);
  for (Unit U : TouchedPhysicalUnits)
    if (Units.isClobbered(U, MO.getRegMask()))
      Values[U] = {UnitValue::Clobbered, false, Step, &MO};
}

void FlagChecker::applyUndefDef(const MachineOperand &MO) {
  for (Unit U : Units.getUnits(MO.getReg())) {
    const UnitValue Old = Values[U];
    if (Old.Kind != UnitValue::Valid || MO.isDead())
      setValue(U, {UnitValue::Undefined});
    else if (Old.Step != Step)
      setValue(U, {UnitValue::Ended, Old.IsUnread, Step, &MO});
  }
}

void FlagChecker::applyDefs(const MachineInstr &MI) {
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask())
      applyRegMask(MO);
  for (const MachineOperand &MO : MI.all_defs())
    if (MO.isUndef() && MO.getReg().isVirtual())
      applyUndefDef(MO);
  // A live def prevails over a dead def of an overlapping register.
  for (const MachineOperand &MO : MI.all_defs())
    if (MO.isDead())
      for (Unit U : Units.getUnits(MO))
        setValue(U, {UnitValue::Ended, false, Step, &MO});
  for (const MachineOperand &MO : MI.all_defs())
    if (!MO.isDead())
      for (Unit U : Units.getUnits(MO))
        setValue(U, {UnitValue::Valid, !MI.isImplicitDef(), Step});
}

/// A bundle reads its inputs before any of its flags takes effect.
void FlagChecker::visitBundle(const MachineInstr &Bundle) {
  ++Step;
  for (const MachineOperand &MO : const_mi_bundle_ops(Bundle))
    if (isExternalRead(MO))
      checkRead(MO);
  for (const MachineOperand &MO : const_mi_bundle_ops(Bundle))
    if (isExternalRead(MO) && MO.isKill())
      applyKill(MO);
  for (const MachineInstr &MI :
       make_range(Bundle.getIterator(), getBundleEnd(Bundle.getIterator()))) {
    for (const MachineOperand &MO : MI.all_uses())
      if (MO.isInternalRead() && !MO.isUndef())
        checkRead(MO);
    applyDefs(MI);
  }
}

/// Checks the values that no live-in list declares: those of virtual registers,
/// and of the callee-saved registers at a return.
void FlagChecker::checkLiveOuts(const MachineBasicBlock &MBB) {
  const bool RestoresRegisters =
      MBB.isReturnBlock() && MF.getFrameInfo().isCalleeSavedInfoValid();
  if (MBB.succ_empty() && !RestoresRegisters)
    return;
  for (Unit U : MBB.succ_empty() ? TouchedPhysicalUnits : TouchedVirtualUnits) {
    if (Values[U].Kind != UnitValue::Ended ||
        (!Units.isVirtual(U) && Values[U].Cause->getParent()->isReturn()))
      continue;
    const RegisterRead *Read = getLiveness().findLiveOutRead(MBB, U);
    if (!Read)
      continue;
    if (const MachineOperand *Flag =
            findEndingFlag(Read->Operand ? Units.getUnits(*Read->Operand)
                                         : Units.getUnits(Read->Reg),
                           Read->Operand && !Read->Operand->isImplicit()))
      reportFlag(*Flag, Read);
  }
}

/// Returns a read in or after \p Successor that gets its value through \p
/// LiveInUnits, and for which the current block has no valid unit.
const RegisterRead *
FlagChecker::findUnsatisfiedRead(const MachineBasicBlock &Successor,
                                 ArrayRef<Unit> LiveInUnits) {
  for (Unit U : LiveInUnits) {
    const RegisterRead *Read =
        isValid(U) ? nullptr : getLiveness().findLiveInRead(Successor, U);
    if (Read && none_of(Units.getUnits(Read->Reg), [&](Unit ReadUnit) {
          return isValid(ReadUnit) &&
                 getLiveness().findLiveInRead(Successor, ReadUnit);
        }))
      return Read;
  }
  return nullptr;
}

void FlagChecker::checkLiveIn(const MachineBasicBlock &MBB,
                              const MachineBasicBlock &Successor,
                              const MachineBasicBlock::RegisterMaskPair &LiveIn,
                              bool IsReadRequired) {
  UnitList LiveInUnits = Units.getUnits(LiveIn.PhysReg, LiveIn.LaneMask);
  auto IsValid = [&](Unit U) { return isValid(U); };
  if (all_of(LiveInUnits, IsValid))
    return;
  // The unwinder defines the live-ins of a landing pad that a call clobbers.
  if (Successor.isEHPad() &&
      (RegMasks.empty() || MachineOperand::clobbersPhysReg(
                               RegMasks.back()->getRegMask(), LiveIn.PhysReg)))
    return;
  const RegisterRead *Read = findUnsatisfiedRead(Successor, LiveInUnits);
  if (!Read && (IsReadRequired || any_of(LiveInUnits, IsValid)))
    return;
  if (Read)
    erase_if(LiveInUnits, [&](Unit U) {
      return isValid(U) || !getLiveness().findLiveInRead(Successor, U);
    });

  InstrWarning *Warning = nullptr;
  if (const MachineOperand *Flag = findEndingFlag(LiveInUnits, true)) {
    Warning = reportFlag(*Flag, Read);
  } else if (ReportedLiveIns.insert({&Successor, LiveIn.PhysReg}).second) {
    const UnitValue &Value = Values[LiveInUnits.front()];
    const auto *Mask = find_if(RegMasks, [&](const MachineOperand *MO) {
      return Units.isClobbered(LiveInUnits.front(), MO->getRegMask());
    });
    Warning = Mask == RegMasks.end()
                  ? &Warnings.addWarning({InstrWarning::UndefinedLiveIn})
                  : &Warnings.addWarning(InstrWarning::UndefinedLiveIn,
                                         Value.Cause ? *Value.Cause : **Mask);
    setRelatedRead(*Warning, Read);
  }
  if (!Warning)
    return;
  Warning->Detail = Warnings.getRegisterName(LiveIn.PhysReg);
  Warning->LiveInBlock = Warnings.getIndex(Successor);
  Warning->Predecessor = Warnings.getIndex(MBB);
}

void FlagChecker::checkBlock(const MachineBasicBlock &MBB) {
  Step = 0;
  for (const MachineBasicBlock::RegisterMaskPair &LiveIn : MBB.liveins())
    for (Unit U : Units.getUnits(LiveIn.PhysReg, LiveIn.LaneMask))
      setValue(U, {UnitValue::Valid});
  for (const MachineInstr &Bundle : MBB)
    if (!Bundle.isDebugInstr())
      visitBundle(Bundle);
  checkLiveOuts(MBB);
  // A flag is reported once, so a successor that reads its value comes first.
  if (MBB.isEntryBlock() || !MBB.pred_empty())
    for (const bool IsReadRequired : {true, false})
      for (const MachineBasicBlock *Successor : MBB.successors())
        for (const auto &LiveIn : Successor->liveins())
          checkLiveIn(MBB, *Successor, LiveIn, IsReadRequired);

  for (Unit U : concat<Unit>(TouchedPhysicalUnits, TouchedVirtualUnits))
    Values[U] = {};
  TouchedPhysicalUnits.clear();
  TouchedVirtualUnits.clear();
  RegMasks.clear();
}

OperandSet checkFlagsAndLiveIns(const MachineFunction &MF, const UnitMap &Units,
                                WarningList &Warnings) {
  FlagChecker Checker(MF, Units, Warnings);
  for (const MachineBasicBlock &MBB : MF)
    Checker.checkBlock(MBB);
  return Checker.takeExplainedReads();
}

} // namespace mirls
