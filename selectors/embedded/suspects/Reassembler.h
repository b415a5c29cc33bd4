// Compares the bytes that llc emits with those that the assembler makes of the
// text that llc prints.
#pragma once

#include "mirlib/backend/InstrWarning.h"
#include "mirlib/support/LLVM.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirls {

struct EncodedLine {
  /// The zero-based line of the instruction.
  uint32_t Index = 0;
  StringRef Text;
  /// In -show-mc-encoding format, such as `[0x20,0x00,A,A]`.
  StringRef Encoding;
};

/// Returns the instructions of \p Assembly, except those of inline assembly,
/// which may depend on its directives.
std::vector<EncodedLine> readEncodedLines(StringRef Assembly,
                                          StringRef CommentMarker);

/// Returns the EncodingMismatch and RejectedAssembly warnings for \p Lines,
/// which are the code of \p MF. A line with a fixup is not compared.
std::vector<InstrWarning>
findEncodingMismatches(const llvm::MachineFunction &MF,
                       ArrayRef<EncodedLine> Lines);

} // namespace mirls
