#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/describe/Printer.h"
#include "selectors/embedded/describe/Tables.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirls {

static RegisterDescription describeRegister(MCRegister Register,
                                            const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  RegisterDescription Result{getMIRRegisterName(Register, MF)};
  if (!Register)
    return Result;
  for (MCRegUnit Unit : TRI.regunits(Register))
    Result.Units.push_back(static_cast<uint32_t>(Unit));
  sort(Result.Units);
  for (MCSubRegIndexIterator SubRegIt(Register, &TRI); SubRegIt.isValid();
       ++SubRegIt)
    if (SubRegIt.getSubRegIndex()) {
      Result.SubRegisters.push_back(SubRegIt.getSubReg().id());
      Result.SubRegisterIndices.push_back(SubRegIt.getSubRegIndex() - 1);
    }
  if (int64_t DwarfRegNum = TRI.getDwarfRegNum(Register, false);
      DwarfRegNum >= 0)
    Result.DwarfNumber = DwarfRegNum;
  Result.IsConstant = TRI.isConstantPhysReg(Register);
  Result.IsArtificial = TRI.isArtificial(Register);
  return Result;
}

static ClassDescription describeClass(const TargetRegisterClass &Class,
                                      const TargetRegisterInfo &TRI) {
  ClassDescription Result{
      StringRef(TRI.getRegClassName(&Class)).lower(),
      uint32_t(TRI.getRegSizeInBits(Class).getKnownMinValue()),
      Class.isAllocatable(),
      {Class.begin(), Class.end()}};
  for (const TargetRegisterClass *OtherClass : compat::getRegisterClasses(TRI))
    if (Class.hasSubClassEq(OtherClass))
      Result.SubClasses.push_back(OtherClass->getID());
  for (unsigned Index : seq(1U, TRI.getNumSubRegIndices()))
    if (Class.getNumRegs() &&
        TRI.getSubClassWithSubReg(&Class, Index) == &Class &&
        !TRI.isArtificial(TRI.getSubReg(Class.getRegister(0), Index)))
      Result.SubRegisterIndices.push_back(Index - 1);
  return Result;
}

static void addBanks(TargetDescription &Target,
                     const TargetSubtargetInfo &Subtarget) {
  const RegisterBankInfo *Banks = Subtarget.getRegBankInfo();
  for (unsigned Id : seq(Banks ? Banks->getNumRegBanks() : 0)) {
    const RegisterBank &Bank = Banks->getRegBank(Id);
    Target.Banks.push_back({StringRef(Bank.getName()).lower()});
    for (const TargetRegisterClass *Class :
         compat::getRegisterClasses(*Subtarget.getRegisterInfo()))
      if (Bank.covers(*Class))
        Target.Banks.back().Classes.push_back(Class->getID());
  }
}

static void addSubRegisterIndices(TargetDescription &Target,
                                  const TargetRegisterInfo &TRI) {
  // TableGen emits -1 if the bit range is not contiguous.
  auto GetIfKnown = [](unsigned Bits) -> std::optional<uint32_t> {
    return Bits < UINT16_MAX ? std::optional(Bits) : std::nullopt;
  };
  for (unsigned Index : seq(1U, TRI.getNumSubRegIndices()))
    Target.SubRegisterIndices.push_back(
        {TRI.getSubRegIndexName(Index),
         GetIfKnown(TRI.getSubRegIdxOffset(Index)),
         GetIfKnown(TRI.getSubRegIdxSize(Index))});
}

static void addMasks(TargetDescription &Target, const TargetRegisterInfo &TRI) {
  for (auto [Name, Mask] : zip(TRI.getRegMaskNames(), TRI.getRegMasks())) {
    Target.Masks.push_back({StringRef(Name).lower()});
    for (unsigned Register : seq(1U, TRI.getNumRegs()))
      if (!MachineOperand::clobbersPhysReg(Mask, Register))
        Target.Masks.back().PreservedRegisters.push_back(Register);
  }
}

static void addFlagAndPredicateNames(TargetDescription &Target,
                                     const TargetInstrInfo &TII) {
  auto AppendFlagNames = [](std::vector<std::string> &Names, auto Flags) {
    append_range(Names, make_second_range(Flags));
  };
  AppendFlagNames(Target.OperandFlags,
                  TII.getSerializableDirectMachineOperandTargetFlags());
  AppendFlagNames(Target.OperandFlags,
                  TII.getSerializableBitmaskMachineOperandTargetFlags());
  AppendFlagNames(Target.MemoryFlags,
                  TII.getSerializableMachineMemOperandTargetFlags());
  for (CmpInst::Predicate Predicate : ICmpInst::predicates())
    Target.IntegerPredicates.emplace_back(CmpInst::getPredicateName(Predicate));
  for (CmpInst::Predicate Predicate : FCmpInst::predicates())
    Target.FloatPredicates.emplace_back(CmpInst::getPredicateName(Predicate));
}

TargetDescription describeTarget(const MachineFunction &MF) {
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  const TargetRegisterInfo &TRI = *Subtarget.getRegisterInfo();
  TargetDescription Target{MF.getTarget().getTarget().getBackendName()};
  for (unsigned Register : seq(TRI.getNumRegs()))
    Target.Registers.push_back(describeRegister(Register, MF));
  for (const TargetRegisterClass *Class : compat::getRegisterClasses(TRI))
    Target.Classes.push_back(describeClass(*Class, TRI));
  addBanks(Target, Subtarget);
  addSubRegisterIndices(Target, TRI);
  addMasks(Target, TRI);
  addFlagAndPredicateNames(Target, *Subtarget.getInstrInfo());
  Target.Keys = describeKeys(MF.getTarget());
  for (const SubtargetFeatureKV &Feature : Subtarget.getAllProcessorFeatures())
    Target.Features[compat::getKey(Feature)] = compat::getDescription(Feature);
  return Target;
}

std::map<std::string, bool> getFeatureStates(const MachineFunction &MF) {
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  std::map<std::string, bool> States;
  if (const StringRef CPU = MF.getTarget().getTargetCPU();
      CPU.empty() || CPU == "generic" || Subtarget.isCPUStringValid(CPU))
    for (const SubtargetFeatureKV &Feature :
         Subtarget.getAllProcessorFeatures())
      States[compat::getKey(Feature)] = Subtarget.hasFeature(Feature.Value);
  return States;
}

std::vector<std::string> getRegisterAssemblyNames(const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  std::vector<std::string> Names(TRI.getNumRegs());
  if (std::unique_ptr<MCInstPrinter> Printer = createInstPrinter(MF))
    for (unsigned Register : seq(1U, TRI.getNumRegs())) {
      raw_string_ostream OS(Names[Register]);
      if (!TRI.isArtificial(Register))
        Printer->printRegName(OS, Register);
    }
  return Names;
}

} // namespace mirls
