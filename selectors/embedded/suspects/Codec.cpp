#include "selectors/embedded/suspects/Codec.h"
#include "selectors/embedded/LLVMCompat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirls {

// MCCodeEmitters do not validate operands, and these operands are user input.
// Recover from an encoder crash, because llc would still load the function.
Codec::Codec(const MachineFunction &MF)
    : MF(MF), Encoder(MF.getTarget().getTarget().createMCCodeEmitter(
                  *MF.getTarget().getMCInstrInfo(), MF.getContext())) {
  CrashRecoveryContext::Enable();
}

Codec::~Codec() { CrashRecoveryContext::Disable(); }

std::optional<MCInst> Codec::encodeAndDecode(const MCInst &Inst,
                                             const MCSubtargetInfo &STI) const {
  // Create a disassembler for each call, because the Thumb disassembler keeps
  // IT block state.
  const std::unique_ptr<MCDisassembler> Decoder(
      MF.getTarget().getTarget().createMCDisassembler(STI, MF.getContext()));
  if (!Encoder || !Decoder)
    return std::nullopt;
  MCInst DecodedInst;
  bool IsDecoded = false;
  CrashRecoveryContext().RunSafely([&] {
    SmallVector<char, 16> Bytes;
    SmallVector<MCFixup, 2> Fixups;
    Encoder->encodeInstruction(Inst, Bytes, Fixups, STI);
    uint64_t Size = 0;
    IsDecoded =
        !Bytes.empty() &&
        Decoder->getInstruction(DecodedInst, Size,
                                arrayRefFromStringRef(toStringRef(Bytes)),
                                /*Address=*/0, nulls()) != MCDisassembler::Fail;
  });
  return IsDecoded ? std::optional(std::move(DecodedInst)) : std::nullopt;
}

std::string Codec::printInst(const MCInst &Inst) const {
  const TargetMachine &TM = MF.getTarget();
  const std::unique_ptr<MCInstPrinter> Printer(
      TM.getTarget().createMCInstPrinter(
          TM.getTargetTriple(), compat::getAsmInfo(TM).getAssemblerDialect(),
          compat::getAsmInfo(TM), *TM.getMCInstrInfo(),
          compat::getMCRegisterInfo(TM)));
  std::string Text;
  raw_string_ostream OS(Text);
  const bool IsPrinted = Printer && CrashRecoveryContext().RunSafely([&] {
    Printer->printInst(&Inst, /*Address=*/0, "", MF.getSubtarget(), OS);
  });
  return IsPrinted ? Text : "";
}

} // namespace mirls
