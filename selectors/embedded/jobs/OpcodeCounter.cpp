#include "selectors/embedded/jobs/OpcodeCounter.h"
#include "mirlib/backend/PassRoles.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace mirls {

void OpcodeCounter::operator()(const MachineFunction &MF,
                               const PassName &Pass) {
  std::vector<unsigned> Opcodes;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      Opcodes.push_back(MI.getOpcode());
  if (std::vector<unsigned> &OldOpcodes = OpcodesByFunction[MF.getName()];
      Opcodes != OldOpcodes) {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    Recorder.recordState(MF.getName(), Pass.getDisplayName(),
                         map_to_vector(Opcodes, [&](unsigned Opcode) {
                           return TII.getName(Opcode);
                         }));
    OldOpcodes = std::move(Opcodes);
  }
  if (hasPassRole(Pass, PassRole::AsmPrinter))
    Recorder.recordPrinting(MF.getName(), Pass.getDisplayName());
}

} // namespace mirls
