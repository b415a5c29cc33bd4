#include "mirlib/backend/Inspect.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/codegen/LoadedModule.h"
#include "selectors/embedded/describe/Decodings.h"
#include "selectors/embedded/describe/Printer.h"
#include "selectors/embedded/liveness/LiveRanges.h"
#include "selectors/embedded/liveness/Liveness.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionFacts::Block, Successors, LiveIns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionFacts::Value, Register, KnownBits,
                                   NumSignBits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionFacts::DecodedImmediate, InstrIndex,
                                   OperandIndex, SymbolicName)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionFacts::PressureSet, Name, Limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionFacts::LiveRange, VirtualRegister,
                                   PhysicalRegister, Segments, Weights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionFacts, IsValid, IsSSA, NoPHIs,
                                   NoVRegs, CPU, Blocks, ReservedRegisters,
                                   CalleeSavedRegisters, Values,
                                   DecodedImmediates, PressureSets, LiveRanges,
                                   LastUses)

static std::vector<FunctionFacts::Block> describeBlocks(MachineFunction &MF) {
  const UnitMap Units(MF);
  Liveness Analysis(MF, Units);
  const std::vector<Liveness::LiveUnits> LiveIns = Analysis.computeLiveIns();
  std::vector<FunctionFacts::Block> Blocks;
  for (const MachineBasicBlock &MBB : MF) {
    FunctionFacts::Block &Facts = Blocks.emplace_back();
    for (const MachineBasicBlock *Successor : MBB.successors())
      Facts.Successors.push_back(Successor->getNumber());
    for (Register Reg : Analysis.getRegisters(LiveIns[MBB.getNumber()]))
      if (Reg.isPhysical())
        Facts.LiveIns.push_back(getMIRRegisterName(Reg, MF));
  }
  return Blocks;
}

static void addStructure(FunctionFacts &Facts, MachineFunction &MF) {
  Facts.IsSSA = MF.getProperties().hasIsSSA();
  Facts.NoPHIs = MF.getProperties().hasNoPHIs();
  Facts.NoVRegs = MF.getProperties().hasNoVRegs();
  Facts.CPU = MF.getSubtarget().getCPU();
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned Register : MRI.getReservedRegs().set_bits())
    Facts.ReservedRegisters.push_back(getMIRRegisterName(Register, MF));
  for (const MCPhysReg *CSR = MRI.getCalleeSavedRegs(); CSR && *CSR; ++CSR)
    Facts.CalleeSavedRegisters.push_back(getMIRRegisterName(*CSR, MF));
  Facts.Blocks = describeBlocks(MF);
}

static std::vector<FunctionFacts::Value> trackValues(MachineFunction &MF) {
  constexpr unsigned MaxTrackedBits = 128;
  std::vector<FunctionFacts::Value> Values;
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  MF.getProperties().resetFailedISel();
  if (!MRI.isSSA() || !MF.verify(nullptr, nullptr, &nulls(), false))
    return Values;
  GISelValueTracking Tracker(MF);
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    const Register Reg = Register::index2VirtReg(Index);
    const LLT Type = MRI.getType(Reg);
    if (!Type.isValid() || !MRI.hasOneDef(Reg) ||
        Type.getScalarSizeInBits() > MaxTrackedBits)
      continue;
    const KnownBits Known = Tracker.getKnownBits(Reg);
    FunctionFacts::Value Value{Index, "", Tracker.computeNumSignBits(Reg)};
    if (Known.hasConflict() || (Known.isUnknown() && Value.NumSignBits <= 1))
      continue;
    raw_string_ostream(Value.KnownBits) << Known;
    Values.push_back(std::move(Value));
  }
  return Values;
}

/// Sends a partial result after the IR is parsed, and then one for each
/// function.
static Message runInspect(const Message &Request, JobContext &Context) {
  LoadedModule Input(Request.Data.at("Flags").get<LlcFlags>(), Request.Text);
  if (!Input.hasIR())
    return {};
  Context.sendPartialResult(true);
  std::vector<MachineFunction *> Functions = Input.parseFunctions();
  if (!Input.getErrors().empty() && !Functions.empty())
    Functions.pop_back();

  for (MachineFunction *MF : Functions) {
    FunctionFacts Facts{.IsValid = true};
    switch (Request.Data.at("Query").get<FactKind>()) {
    case FactKind::Structure:
      addStructure(Facts, *MF);
      break;
    case FactKind::Values:
      Facts.Values = trackValues(*MF);
      break;
    case FactKind::Liveness:
      addLiveRanges(Facts, *MF);
      break;
    case FactKind::Operands:
      Facts.DecodedImmediates = decodeImmediates(*MF);
    }
    Context.sendPartialResult(Facts);
  }
  return {};
}

static InspectResult readInspectResult(WorkerOutcome Outcome) {
  InspectResult Result{.Failure = std::move(Outcome.Failure)};
  for (const Message &Report : Outcome.Reports) {
    Result.HasReachedFunctions |= Report.Data.is_boolean();
    if (Report.Data.is_object())
      Report.Data.get_to(Result.Functions.emplace_back());
  }
  return Result;
}

InspectResult EmbeddedBackend::runInspectJob(const InspectJob &Job) {
  return Pool->run({runInspect,
                    {{"Flags", Job.Flags}, {"Query", Job.Query}},
                    Job.Text,
                    limits::getLoadTimeout(Job.Text.size()),
                    getLoadSharingKey(Job.Flags, Job.Text)},
                   readInspectResult);
}

} // namespace mirls
