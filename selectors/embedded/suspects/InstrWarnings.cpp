#include "selectors/embedded/suspects/InstrWarnings.h"
#include "selectors/embedded/liveness/LivenessChecks.h"
#include "selectors/embedded/suspects/Copies.h"
#include "selectors/embedded/suspects/Encodings.h"
#include "selectors/embedded/suspects/RejectedImmediates.h"
#include "selectors/embedded/suspects/UseBeforeDefFinder.h"

using namespace llvm;

namespace mirls {

static void checkValidFunction(const MachineFunction &MF,
                               WarningList &Warnings) {
  UseBeforeDefFinder UseFinder(MF);
  EncodingChecker Checker(MF);
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      for (unsigned OpIdx : UseFinder.visitInstr(MI))
        Warnings.addWarning(InstrWarning::UseBeforeDef, MI.getOperand(OpIdx));
      for (InstrWarning &Warning : Checker.checkInstr(MI))
        Warnings.addWarning(std::move(Warning)).InstrIndex =
            Warnings.getIndex(MI);
      checkCopy(MI, Warnings);
    }
}

/// LLVM's operand ranges trust the descriptor, and so would read past the end.
static bool hasMissingOperands(const MachineFunction &MF) {
  return any_of(MF, [](const MachineBasicBlock &MBB) {
    return any_of(MBB.instrs(), [](const MachineInstr &MI) {
      return MI.getNumOperands() < MI.getDesc().getNumOperands();
    });
  });
}

std::vector<InstrWarning> findInstrWarnings(MachineFunction &MF, bool IsValid) {
  WarningList Warnings(MF);
  if (IsValid)
    checkValidFunction(MF, Warnings);
  else
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB.instrs())
        findRejectedImmediates(MI, Warnings);
  if (IsValid || !hasMissingOperands(MF))
    checkLiveness(MF, Warnings);
  return Warnings.takeWarnings();
}

} // namespace mirls
