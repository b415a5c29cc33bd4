#include "selectors/embedded/describe/OpcodeProperties.h"
#include "selectors/embedded/describe/Printer.h"
#include "selectors/embedded/describe/Tables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/MC/MCInst.h"

using namespace llvm;

namespace mirls {

static OperandDescription::OperandKind
getOperandKind(const MCOperandInfo &Info) {
  if (Info.RegClass >= 0 || Info.isGenericType() ||
      Info.OperandType == MCOI::OPERAND_REGISTER)
    return OperandDescription::Register;
  if (Info.OperandType == MCOI::OPERAND_IMMEDIATE || Info.isGenericImm() ||
      Info.OperandType >= MCOI::OPERAND_FIRST_TARGET)
    return OperandDescription::Immediate;
  if (Info.OperandType == MCOI::OPERAND_PCREL)
    return OperandDescription::Target;
  return Info.OperandType == MCOI::OPERAND_MEMORY ? OperandDescription::Memory
                                                  : OperandDescription::Unknown;
}

static OperandDescription describeOperand(const MCInstrDesc &Desc,
                                          unsigned Index,
                                          const TargetSubtargetInfo &STI) {
  const MCOperandInfo &Info = Desc.operands()[Index];
  OperandDescription Result{
      .Kind = getOperandKind(Info),
      .IsDef = Index < Desc.getNumDefs(),
      .IsEarlyClobber =
          Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) != -1,
      .IsPredicate = Info.isPredicate(),
      .IsOptionalDef = Info.isOptionalDef()};
  if (const TargetRegisterClass *Class =
          STI.getInstrInfo()->getRegClass(Desc, Index))
    Result.Class =
        StringRef(STI.getRegisterInfo()->getRegClassName(Class)).lower();
  // ARM declares no operand type for most immediates. Every register operand of
  // a non-pseudo instruction has a class, except the start of a variadic
  // register list.
  if (Result.Kind == OperandDescription::Unknown && !Desc.isPseudo() &&
      !(Desc.isVariadic() && Index + 1 == Desc.getNumOperands()))
    Result.Kind = OperandDescription::Immediate;
  if (Info.isGenericType())
    Result.TypeIndex = Info.getGenericTypeIndex();
  if (int TiedIdx = Desc.getOperandConstraint(Index, MCOI::TIED_TO);
      TiedIdx >= 0)
    Result.TiedOperandIndex = TiedIdx;
  return Result;
}

static std::string getMnemonic(const MCInstrDesc &Desc,
                               const MCInstPrinter *Printer) {
  if (!Printer || Desc.isPseudo())
    return "";
  MCInst Inst;
  Inst.setOpcode(Desc.getOpcode());
  // getMnemonic() returns all text before the first operand, so keep only the
  // first token.
  return getToken(Printer->getMnemonic(Inst).first).first.rtrim('.').str();
}

/// Returns the value of predicate operand \p Index for which the instruction is
/// unpredicated, or std::nullopt unless exactly one value in 0-15 qualifies.
static std::optional<uint32_t> findAlwaysPredicate(const MCInstrDesc &Desc,
                                                   unsigned Index,
                                                   MachineFunction &MF) {
  MachineInstr *MI = MF.CreateMachineInstr(Desc, {}, /*NoImplicit=*/true);
  while (MI->getNumOperands() < Desc.getNumOperands())
    MI->addOperand(MF, MachineOperand::CreateImm(0));
  SmallVector<uint32_t> UnconditionalValues;
  for (uint32_t Value : seq(16)) {
    MI->getOperand(Index).setImm(Value);
    if (!MF.getSubtarget().getInstrInfo()->isPredicated(*MI))
      UnconditionalValues.push_back(Value);
  }
  return UnconditionalValues.size() == 1 ? std::optional(UnconditionalValues[0])
                                         : std::nullopt;
}

static OpcodeDescription describeOpcode(unsigned Opcode,
                                        const MCInstPrinter *Printer,
                                        MachineFunction &MF) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const MCInstrDesc &Desc = TII.get(Opcode);
  OpcodeDescription Result{.Name = TII.getName(Opcode).str(),
                           .Mnemonic = getMnemonic(Desc, Printer),
                           .Size = Desc.getSize()};
  for (unsigned Index : seq(Desc.getNumOperands()))
    Result.Operands.push_back(describeOperand(Desc, Index, MF.getSubtarget()));
  if (int Index = Desc.findFirstPredOperandIdx();
      Index >= 0 && Result.Operands[Index].Class.empty())
    Result.Operands[Index].AlwaysPredicateValue =
        findAlwaysPredicate(Desc, Index, MF);
  for (MCPhysReg Register : Desc.implicit_defs())
    Result.ImplicitDefs.push_back(getMIRRegisterName(Register, MF));
  for (MCPhysReg Register : Desc.implicit_uses())
    Result.ImplicitUses.push_back(getMIRRegisterName(Register, MF));
  for (auto [Flag, Name] : OpcodePropertyNames)
    if (Desc.getFlags() & (uint64_t(1) << Flag))
      Result.Properties.emplace_back(Name);
  return Result;
}

std::vector<OpcodeDescription> describeOpcodes(ArrayRef<std::string> Names,
                                               MachineFunction &MF) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const std::unique_ptr<MCInstPrinter> Printer = createInstPrinter(MF);
  const DenseSet<StringRef> RequestedNames(Names.begin(), Names.end());
  std::vector<OpcodeDescription> Result;
  for (unsigned Opcode : seq(TII.getNumOpcodes()))
    if (RequestedNames.contains(TII.getName(Opcode)))
      Result.push_back(describeOpcode(Opcode, Printer.get(), MF));
  return Result;
}

} // namespace mirls
