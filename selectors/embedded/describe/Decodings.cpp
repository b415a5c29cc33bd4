#include "selectors/embedded/describe/Decodings.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/describe/Printer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/MC/MCInst.h"

using namespace llvm;

namespace mirls {

/// Returns the assembly for \p MI with operand \p Index replaced by \p Value.
/// Returns an empty string unless all operands are registers, immediates or
/// blocks.
static std::string printWithImmediate(const MachineInstr &MI, unsigned Index,
                                      int64_t Value, MCInstPrinter &Printer) {
  MCInst Inst;
  Inst.setOpcode(MI.getOpcode());
  for (auto [OpIdx, Info] : enumerate(MI.getDesc().operands())) {
    const MachineOperand &MO = MI.getOperand(OpIdx);
    const TargetInstrInfo &TII = *MI.getMF()->getSubtarget().getInstrInfo();
    const TargetRegisterClass *Class = TII.getRegClass(MI.getDesc(), OpIdx);
    // Use the first register of the class: the choice is irrelevant, and a
    // virtual register has no assembly name.
    if (Class && Class->getNumRegs() && MO.isReg())
      Inst.addOperand(MCOperand::createReg(Class->getRegister(0)));
    else if (!Class && (MO.isImm() || MO.isMBB()))
      Inst.addOperand(MCOperand::createImm(OpIdx == Index ? Value : 0));
    else
      return "";
  }
  std::string Text;
  raw_string_ostream OS(Text);
  Printer.printInst(&Inst, 0, "", MI.getMF()->getSubtarget(), OS);
  return Text;
}

/// Returns the condition code that operand \p Index of \p MI encodes, or an
/// empty string. Few targets create MIR comments for condition codes, but all
/// print them, so this finds the only assembly token that changes with the
/// immediate.
static std::string findConditionCode(const MachineInstr &MI, unsigned Index,
                                     MCInstPrinter &Printer) {
  const MCInstrDesc &Desc = MI.getDesc();
  const int64_t Value = MI.getOperand(Index).getImm();
  if (Desc.isPseudo() || Desc.implicit_uses().empty() || !isUInt<4>(Value) ||
      Desc.getNumOperands() > MI.getNumOperands())
    return "";
  const std::string OriginalAsm = printWithImmediate(MI, Index, Value, Printer);
  const std::string InvertedAsm =
      printWithImmediate(MI, Index, Value ^ 1, Printer);
  SmallVector<StringRef> OriginalTokens, InvertedTokens;
  SplitString(OriginalAsm, OriginalTokens, " \t,.");
  SplitString(InvertedAsm, InvertedTokens, " \t,.");
  if (OriginalTokens.size() != InvertedTokens.size())
    return "";
  SmallVector<StringRef> ChangedTokens;
  for (auto [OriginalTok, InvertedTok] :
       zip_equal(OriginalTokens, InvertedTokens))
    if (OriginalTok != InvertedTok)
      ChangedTokens.push_back(OriginalTok);
  return ChangedTokens.size() == 1 && all_of(ChangedTokens[0], isAlpha)
             ? ChangedTokens[0].str()
             : "";
}

std::vector<FunctionFacts::DecodedImmediate>
decodeImmediates(const MachineFunction &MF) {
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  const std::unique_ptr<MCInstPrinter> Printer = createInstPrinter(MF);
  // Disable aliases, because some, such as AArch64's `cset`, invert the
  // condition.
  if (Printer)
    Printer->applyTargetSpecificCLOption("no-aliases");

  std::vector<FunctionFacts::DecodedImmediate> Decodings;
  uint32_t InstrIdx = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      for (auto [Index, MO] : enumerate(MI.operands())) {
        // Skip the always-true predicate, which nearly every ARM instruction
        // has.
        if (!MO.isImm() || (int(Index) == MI.findFirstPredOperandIdx() &&
                            !Subtarget.getInstrInfo()->isPredicated(MI)))
          continue;
        std::string Comment = compat::createOperandComment(MI, Index);
        if (Comment.empty() && Printer)
          Comment = findConditionCode(MI, Index, *Printer);
        if (!Comment.empty())
          Decodings.push_back({InstrIdx, uint32_t(Index), std::move(Comment)});
      }
      ++InstrIdx;
    }
  return Decodings;
}

} // namespace mirls
