#include "selectors/embedded/suspects/WarningList.h"
#include "selectors/embedded/describe/Printer.h"

using namespace llvm;

namespace mirls {

uint32_t WarningList::lookupIndex(const void *InstrOrBlock) {
  if (Indexes.empty()) {
    uint32_t BlockIndex = 0, InstrIndex = 0;
    for (const MachineBasicBlock &MBB : MF) {
      Indexes[&MBB] = BlockIndex++;
      for (const MachineInstr &MI : MBB.instrs())
        Indexes[&MI] = InstrIndex++;
    }
  }
  return Indexes.lookup(InstrOrBlock);
}

std::string WarningList::getRegisterName(MCRegister Reg) const {
  return "$" + getMIRRegisterName(Reg, MF);
}

} // namespace mirls
