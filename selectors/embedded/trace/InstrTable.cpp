#include "selectors/embedded/trace/InstrTable.h"

using namespace llvm;

namespace mirls {

/// No target uses this AsmPrinter flag, and a new or cloned instruction has no
/// such flags. MachineFunction::Delegate would report the same, but passes
/// install their own, and a function can have only one.
constexpr uint8_t TrackedInstrFlag = 0x80;

InstrTable::InstrTable(MachineFunction &MF) {
  Instrs.reserve(MF.getInstructionCount());
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      if (!MI.isDebugInstr())
        readOperands(Instrs.emplace_back(&MI));
}

void InstrTable::readOperands(TrackedInstr &Instr) {
  const MachineInstr &MI = *Instr.MI;
  Instr.Block = MI.getParent();
  Instr.SingleSuccessor = Instr.Block->getSingleSuccessor();
  Instr.Tag = MI.getDebugLoc().get();
  Instr.MemOperand = MI.memoperands_empty() ? nullptr : MI.memoperands()[0];
  Instr.Desc = &MI.getDesc();
  Instr.FirstRegister = Registers.size();
  Instr.NumDefs = Instr.NumUses = Instr.OperandHash = 0;
  for (const MachineOperand &MO : MI.operands()) {
    if (MO.isReg() || MO.isImm())
      Instr.OperandHash = 1021 * Instr.OperandHash +
                          (MO.isReg() ? MO.getReg().id() : MO.getImm());
    if (!MO.isReg())
      continue;
    if (MO.isDef() ? Instr.NumUses > 0 || MO.isImplicit()
                   : !MO.getReg().isVirtual() && !MI.isCopy())
      continue;
    ++(MO.isDef() ? Instr.NumDefs : Instr.NumUses);
    Registers.push_back(MO.getReg());
  }
}

uint32_t InstrTable::findIndex(const MachineInstr *MI) const {
  if (Indexes.empty()) {
    Indexes.reserve(size());
    for (auto [I, Instr] : enumerate(Instrs))
      Indexes[Instr.MI] = I;
  }
  return Indexes.lookup_or(MI, NoIndex);
}

bool InstrTable::refresh(MachineFunction &MF) {
  auto Tracked = Instrs.begin();
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs()) {
      if (MI.isDebugInstr())
        continue;
      if (Tracked == Instrs.end() || Tracked->MI != &MI || !wasMarked(MI) ||
          Tracked->Tag != MI.getDebugLoc().get())
        return false;
      ++Tracked;
    }
  if (Tracked != Instrs.end())
    return false;
  Registers.clear();
  for (TrackedInstr &Instr : Instrs)
    readOperands(Instr);
  return true;
}

void InstrTable::markInstrs() {
  for (TrackedInstr &Instr : Instrs)
    Instr.MI->setAsmPrinterFlag(TrackedInstrFlag);
}

bool InstrTable::wasMarked(const MachineInstr &MI) {
  return MI.getAsmPrinterFlags() & TrackedInstrFlag;
}

} // namespace mirls
