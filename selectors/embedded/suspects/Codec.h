// Round-trips instructions through a target's encoder and disassembler.
#pragma once

#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include <optional>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirls {

class Codec {
public:
  explicit Codec(const llvm::MachineFunction &MF);
  ~Codec();

  /// Encodes \p Inst and decodes the bytes for \p STI. Returns std::nullopt if
  /// decoding fails or the encoder crashes.
  std::optional<llvm::MCInst>
  encodeAndDecode(const llvm::MCInst &Inst,
                  const llvm::MCSubtargetInfo &STI) const;

  /// Returns the assembly for \p Inst, or an empty string if the printer
  /// crashes.
  std::string printInst(const llvm::MCInst &Inst) const;

private:
  const llvm::MachineFunction &MF;
  std::unique_ptr<llvm::MCCodeEmitter> Encoder;
};

} // namespace mirls
