#include "selectors/embedded/suspects/OutputChecker.h"
#include "selectors/embedded/liveness/LivenessChecks.h"
#include "selectors/embedded/suspects/Reassembler.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;

namespace mirls {

void OutputChecker::checkSizes(ArrayRef<uint32_t> Sizes,
                               TraceSnapshot &Snapshot) const {
  MapVector<uint32_t, InstrWarning> Expansions;
  for (uint32_t Index : seq(std::min(Sizes.size(), Snapshot.Tags.size()))) {
    const auto It = Pseudos.find(Snapshot.Tags[Index]);
    if (It == Pseudos.end() || !Sizes[Index] ||
        (!It->second.IsDeclared && Snapshot.Form == TraceSnapshot::MIR))
      continue;
    const InstrWarning Warning{.Kind = InstrWarning::OversizedPseudo,
                               .InstrIndex = Index,
                               .Detail = It->second.Opcode.str(),
                               .DeclaredSize = It->second.Size};
    Expansions.insert({It->first, Warning}).first->second.ActualSize +=
        Sizes[Index];
  }
  for (const InstrWarning &Warning : make_second_range(Expansions))
    if (Warning.ActualSize > Warning.DeclaredSize)
      Snapshot.Warnings.push_back(Warning);
}

void OutputChecker::checkMIR(const MachineFunction &MF, uint32_t NextNumber,
                             TraceSnapshot &Snapshot) {
  WarningList Warnings(MF);
  checkLiveness(MF, Warnings);
  Snapshot.Warnings = Warnings.takeWarnings();

  // Sizes mean nothing before register allocation.
  std::vector<uint32_t> Sizes;
  decltype(Pseudos) NewPseudos;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  uint32_t Number = NextNumber - MF.getInstructionCount();
  CrashRecoveryContext::Enable();
  const scope_exit DisableRecovery(&CrashRecoveryContext::Disable);
  if (MF.getProperties().hasNoVRegs())
    for (const MachineBasicBlock &MBB : MF)
      for (const MachineInstr &MI : MBB.instrs()) {
        const bool IsTargetOpcode = isTargetSpecificOpcode(MI.getOpcode());
        // A target that does not compute sizes returns ~0U. AMDGPU crashes on
        // an opcode that the subtarget lacks, but llc may never ask for its
        // size.
        uint32_t Size = ~0U;
        if (IsTargetOpcode)
          CrashRecoveryContext().RunSafely(
              [&] { Size = TII.getInstSizeInBytes(MI); });
        Sizes.push_back(Size == ~0U ? 0 : Size);
        // The AsmPrinter emits a bundle under the tag of its first instruction.
        if (MI.getDesc().isPseudo() && !MI.isBundled() && Size != ~0U)
          NewPseudos[Number] = {TII.getName(MI.getOpcode()), Size,
                                MI.getDesc().getSize() > 0};
        ++Number;
      }
  checkSizes(Sizes, Snapshot);
  Pseudos = std::move(NewPseudos);
}

void OutputChecker::checkAssembly(const MachineFunction &MF,
                                  TraceSnapshot &Snapshot) {
  const std::vector<EncodedLine> Lines =
      readEncodedLines(Snapshot.Text, Snapshot.CommentMarker);
  Snapshot.Warnings = findEncodingMismatches(MF, Lines);
  std::vector<uint32_t> Sizes(Snapshot.Tags.size());
  for (const EncodedLine &Line : Lines)
    Sizes[Line.Index] = Line.Encoding.count(',') + 1;
  checkSizes(Sizes, Snapshot);
}

} // namespace mirls
