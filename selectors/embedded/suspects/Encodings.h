// Finds unencodable instructions by encoding and decoding them. An out-of-range
// immediate decodes to a different value, and an instruction that requires a
// disabled feature fails to decode.
#pragma once

#include "mirlib/backend/InstrWarning.h"
#include "selectors/embedded/suspects/Codec.h"

#include <vector>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace mirls {

class EncodingChecker {
public:
  explicit EncodingChecker(const llvm::MachineFunction &MF);

  /// Returns the warnings for \p MI. The caller must set the instruction index
  /// of each.
  std::vector<InstrWarning> checkInstr(const llvm::MachineInstr &MI);

private:
  std::optional<llvm::MCInst>
  decodeWithSameOpcode(const llvm::MCInst &Inst,
                       const llvm::MCSubtargetInfo &STI);
  std::optional<llvm::MCInst> decodeWithSameOpcode(const llvm::MCInst &Inst);
  bool isOperandEncoded(const llvm::MCInst &Inst, unsigned OpIdx);
  bool isRotatedImmediate(const llvm::MCInst &Inst, unsigned OpIdx);
  std::optional<std::string>
  findImmediateMismatch(const llvm::MCInst &Inst,
                        const llvm::MCInst &DecodedInst, unsigned OpIdx);
  std::optional<unsigned> findUnencodableOperand(const llvm::MachineInstr &MI,
                                                 const llvm::MCInst &Inst);
  std::string findRequiredFeatures(llvm::MCSubtargetInfo &TrialSTI,
                                   const llvm::MCInst &Inst);
  std::string findMissingMode(const llvm::MCInst &Inst);
  std::string searchFeatures(const llvm::MCInst &Inst);
  const std::string &findMissingFeatures(const llvm::MachineInstr &MI,
                                         llvm::MCInst Inst);
  std::vector<InstrWarning>
  checkImmediates(const llvm::MachineInstr &MI, const llvm::MCInst &Inst,
                  const std::optional<llvm::MCInst> &DecodedInst);
  std::vector<InstrWarning> checkWithFeatures(const llvm::MachineInstr &MI,
                                              const llvm::MCInst &Inst,
                                              llvm::StringRef Features);

  const llvm::MachineFunction &MF;
  /// The subtarget for which immediates are checked.
  const llvm::MCSubtargetInfo *DecodingSTI;
  const bool IsSupported;
  /// Created lazily, for the first instruction that has an encoding.
  std::optional<Codec> InstCodec;
};

} // namespace mirls
