#include "selectors/embedded/describe/Printer.h"
#include "selectors/embedded/LLVMCompat.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirls {

std::unique_ptr<MCInstPrinter> createInstPrinter(const MachineFunction &MF) {
  const TargetMachine &TM = MF.getTarget();
  return std::unique_ptr<MCInstPrinter>(TM.getTarget().createMCInstPrinter(
      TM.getTargetTriple(), compat::getAsmInfo(TM).getAssemblerDialect(),
      compat::getAsmInfo(TM), *TM.getMCInstrInfo(),
      compat::getMCRegisterInfo(TM)));
}

std::string getMIRRegisterName(MCRegister Register, const MachineFunction &MF) {
  if (!Register)
    return "noreg";
  return StringRef(MF.getSubtarget().getRegisterInfo()->getName(Register))
      .lower();
}

} // namespace mirls
