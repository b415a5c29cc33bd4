#include "selectors/embedded/suspects/RejectedImmediates.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace mirls {

/// Returns the message of the target's verifier, or std::nullopt if it accepts
/// \p MI.
static std::optional<StringRef> getTargetError(const MachineInstr &MI) {
  StringRef Message;
  if (MI.getMF()->getSubtarget().getInstrInfo()->verifyInstruction(MI, Message))
    return std::nullopt;
  return Message;
}

/// Returns whether some values of \p Immediates make the target accept their
/// instruction.
static bool hasAcceptedValues(ArrayRef<MachineOperand *> Immediates) {
  MachineOperand &MO = *Immediates.consume_front();
  const int64_t OriginalValue = MO.getImm();
  const bool IsAccepted =
      any_of(ArrayRef<int64_t>{0, 1, 2, 3, 4, 8, 16, 32}, [&](int64_t Value) {
        MO.setImm(Value);
        return Immediates.empty() ? !getTargetError(*MO.getParent())
                                  : hasAcceptedValues(Immediates);
      });
  MO.setImm(OriginalValue);
  return IsAccepted;
}

static SmallVector<MachineOperand *, 2> findFaultyImmediates(MachineInstr &MI) {
  SmallVector<MachineOperand *> Immediates;
  SmallVector<MachineOperand *, 2> Faulty;
  for (MachineOperand &MO : MI.explicit_operands())
    if (MO.isImm())
      Immediates.push_back(&MO);
  copy_if(Immediates, std::back_inserter(Faulty),
          [](MachineOperand *MO) { return hasAcceptedValues(MO); });
  // If each of several operands can repair it, the fault is their combination.
  if (!Faulty.empty())
    return Faulty.size() == 1 ? Faulty : decltype(Faulty)();
  for (auto [I, First] : enumerate(Immediates))
    for (MachineOperand *Second : drop_begin(Immediates, I + 1))
      if (hasAcceptedValues({First, Second}))
        return {First, Second};
  return {};
}

void findRejectedImmediates(MachineInstr &MI, WarningList &Warnings) {
  // The target's verifier reads operands without checking their number.
  if (MI.isVariadic() ||
      MI.getNumExplicitOperands() != MI.getDesc().getNumOperands() ||
      MI.getNumOperands() < MI.getDesc().getNumOperands())
    return;
  if (const std::optional<StringRef> Message = getTargetError(MI))
    for (const MachineOperand *MO : findFaultyImmediates(MI))
      Warnings.addWarning(InstrWarning::RejectedImmediate, *MO).Detail =
          *Message;
}

} // namespace mirls
