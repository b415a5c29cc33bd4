#include "selectors/embedded/trace/Remarks.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/trace/InstrTagger.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirls {

bool isGlobalISelFailure(const Remark &R) {
  return R.getRemarkName().starts_with("GISelFailure");
}

/// Finds the instruction that \p R refers to. A remark contains only its text
/// and debug location.
static const MachineInstr *
findFailingInstr(const DiagnosticInfoMIROptimization &R) {
  const auto *InstrArg = find_if(R.getArgs(), [](const Remark::Argument &Arg) {
    return Arg.Key == "Inst";
  });
  if (!R.getBlock() || InstrArg == R.getArgs().end())
    return nullptr;
  for (const MachineInstr &MI : reverse(R.getBlock()->instrs()))
    if (getTag(MI.getDebugLoc()) == getTag(R.getLocation()) &&
        DiagnosticInfoMIROptimization::MachineArgument(InstrArg->Key, MI).Val ==
            InstrArg->Val)
      return &MI;
  return nullptr;
}

static uint32_t getIndexInFunction(const MachineInstr &MI) {
  const MachineBasicBlock &ParentMBB = *MI.getParent();
  uint32_t Index = std::distance(ParentMBB.instr_begin(), MI.getIterator());
  for (const MachineBasicBlock &MBB :
       make_range(ParentMBB.getParent()->begin(), ParentMBB.getIterator()))
    Index += MBB.size();
  return Index;
}

/// Returns the register bank in \p Mapping for each operand of \p MI that has a
/// different bank, indexed by operand. The result is empty if no bank differs.
static std::vector<std::string>
findDifferingBanks(const MachineInstr &MI,
                   const RegisterBankInfo::InstructionMapping &Mapping) {
  const MachineFunction &MF = *MI.getMF();
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  std::vector<std::string> Banks;
  for (unsigned I = 0; I < Mapping.getNumOperands(); ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    if (!MO.isReg() || !MO.getReg().isVirtual() ||
        !Mapping.getOperandMapping(I).isValid())
      continue;
    const RegisterBank *ExpectedBank =
        Mapping.getOperandMapping(I).begin()->RegBank;
    if (ExpectedBank !=
        Subtarget.getRegBankInfo()->getRegBank(MO.getReg(), MF.getRegInfo(),
                                               *Subtarget.getRegisterInfo())) {
      Banks.resize(I + 1);
      Banks[I] = StringRef(ExpectedBank->getName()).lower();
    }
  }
  return Banks;
}

static std::vector<std::string> findExpectedBanks(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const RegisterBankInfo *RBI = MF.getSubtarget().getRegBankInfo();
  if (!RBI || !MF.getProperties().hasRegBankSelected())
    return {};
  const RegisterBankInfo::InstructionMappings Mappings =
      RBI->getInstrPossibleMappings(MI);
  if (Mappings.empty() || any_of(Mappings, [&](const auto *Mapping) {
        return findDifferingBanks(MI, *Mapping).empty();
      }))
    return {};
  return findDifferingBanks(MI, *Mappings.front());
}

static void queryLegalizer(const MachineInstr &MI, SelectionFailure &Failure) {
  const MachineFunction &MF = *MI.getMF();
  const LegalizerInfo *LI = MF.getSubtarget().getLegalizerInfo();
  if (!LI || !isPreISelGenericOpcode(MI.getOpcode()) || isa<GIntrinsic>(MI))
    return;
  const LegalizeActionStep Step = LI->getAction(MI, MF.getRegInfo());
  raw_string_ostream(Failure.Action) << Step.Action;
  if (Step.Action == LegalizeActions::Legal)
    Failure.ExpectedBanks = findExpectedBanks(MI);
  if (Step.NewType.isValid())
    raw_string_ostream(Failure.NewType) << Step.NewType;
}

SelectionFailure createSelectionFailure(const Remark &R, uint32_t FirstNumber) {
  SelectionFailure Failure{.FailingInstrTag = getTag(R.getLocation())};
  if (!R.getArgs().empty())
    Failure.Reason = StringRef(R.getArgs().front().Val).rtrim(": ");
  if (const auto *MIRRemark = dyn_cast<MachineOptimizationRemarkMissed>(&R))
    if (const MachineInstr *MI = findFailingInstr(*MIRRemark)) {
      Failure.FailingInstrTag = FirstNumber + getIndexInFunction(*MI);
      queryLegalizer(*MI, Failure);
    }
  return Failure;
}

void recordFastISelFallback(const Remark &R, TraceSnapshot &Snapshot) {
  const auto *MissedRemark = dyn_cast<OptimizationRemarkMissed>(&R);
  if (!MissedRemark || R.getRemarkName() != "FastISelFailure")
    return;
  const std::string Message = R.getMsg();
  if (StringRef(Message).contains("arguments")) {
    Snapshot.FastISelMissedArguments = true;
    return;
  }
  // FastISel selects bottom-up. It resumes after a missed call; after any other
  // missed instruction, SelectionDAG selects the rest of the block.
  const uint32_t CauseTag = getTag(R.getLocation());
  if (!StringRef(Message).starts_with("FastISel missed call"))
    for (const llvm::Instruction &I : *MissedRemark->getCodeRegion()) {
      const uint32_t Tag = getTag(I.getDebugLoc());
      if (Tag == CauseTag && CauseTag != NoTag)
        break;
      if (!isa<PHINode>(I))
        Snapshot.Fallbacks.push_back({Tag, CauseTag});
    }
  Snapshot.Fallbacks.push_back({CauseTag, CauseTag});
}

bool usesFastISel(MachineFunction &MF) {
  // SelectionDAGISel enables FastISel temporarily for an `optnone` function.
  auto &Target = const_cast<TargetMachine &>(MF.getTarget());
  if (!Target.Options.EnableFastISel &&
      !(MF.getFunction().hasOptNone() && Target.getO0WantsFastISel()))
    return false;
  return compat::targetHasFastISel(MF);
}

} // namespace mirls
