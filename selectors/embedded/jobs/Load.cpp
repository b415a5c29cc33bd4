#include "mirlib/backend/Load.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/codegen/LoadedModule.h"
#include "selectors/embedded/suspects/InstrWarnings.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/SlotIndexes.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadJob::Function, FirstLine,
                                   VerifyAfterParsing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadJob, Flags, Functions, VerifyIR,
                                   CheckEncodings, ListRegisters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ParserError, Line, Column, Message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegisterOperands, Defs, Uses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadedFunction, FunctionIndex, Warnings,
                                   Registers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadResult, UnknownFlags, RejectedFlags,
                                   SetupError, Errors, IRVerifierLog,
                                   NumCompleted, Functions)

static std::vector<RegisterOperands> listRegisters(const MachineFunction &MF) {
  std::vector<RegisterOperands> Registers(MF.getRegInfo().getNumVirtRegs());
  uint32_t Index = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      for (const MachineOperand &MO : MI.operands())
        if (MO.isReg() && MO.getReg().isVirtual()) {
          RegisterOperands &Operands = Registers[MO.getReg().virtRegIndex()];
          (MO.isDef() ? Operands.Defs : Operands.Uses).push_back(Index);
        }
      ++Index;
    }
  return Registers;
}

static bool verifyMachineFunction(MachineFunction &MF, raw_ostream &Log) {
  MF.getProperties().resetFailedISel();
  // With slot indexes, the verifier's reports distinguish identical
  // instructions.
  SlotIndexes Indexes(MF);
  return MF.verify(nullptr, &Indexes, nullptr, &Log, /*AbortOnError=*/false);
}

static Message runLoad(const Message &Request, JobContext &Context) {
  const auto Job = Request.Data.get<LoadJob>();
  LoadedModule Input(Job.Flags, Request.Text);
  LoadResult Result;
  Result.UnknownFlags = Input.getUnknownFlags();
  Result.RejectedFlags = Input.getRejectedFlags();
  Result.SetupError = Input.getSetupError();
  if (Job.VerifyIR && Input.hasIR()) {
    raw_string_ostream Log(Result.IRVerifierLog);
    Input.getSession()->verifyIR(Log);
  }

  std::vector<MachineFunction *> Functions = Input.parseFunctions();
  Result.Errors = Input.getErrors();
  Result.NumCompleted =
      std::min(Functions.size(), Job.countParsedFunctions(Result.Errors));
  for (uint32_t I = 0; I < Result.NumCompleted; ++I) {
    MachineFunction &MF = *Functions[I];
    LoadedFunction FunctionResult{I};
    if (Job.Functions[I].VerifyAfterParsing) {
      const bool IsValid = verifyMachineFunction(MF, Context.getLog());
      if (Job.CheckEncodings)
        FunctionResult.Warnings = findInstrWarnings(MF, IsValid);
    }
    if (Job.ListRegisters)
      FunctionResult.Registers = listRegisters(MF);
    if (!FunctionResult.Warnings.empty() || !FunctionResult.Registers.empty())
      Result.Functions.push_back(std::move(FunctionResult));
  }
  return {Result, ""};
}

static LoadResult readLoadResult(WorkerOutcome Outcome) {
  LoadResult Result;
  if (!Outcome.Failure)
    Outcome.Reports.back().Data.get_to(Result);
  Result.Failure = std::move(Outcome.Failure);
  Result.VerifierLog = std::move(Outcome.Stderr);
  return Result;
}

LoadResult EmbeddedBackend::runLoadJob(const LoadJob &Job) {
  return Pool->run({runLoad, Job, Job.Text, Job.Timeout,
                    getLoadSharingKey(Job.Flags, Job.Text)},
                   readLoadResult);
}

} // namespace mirls
