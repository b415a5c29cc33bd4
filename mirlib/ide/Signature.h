// Signature help: the operands of an opcode, and the operand at the cursor.
#pragma once

#include "mirlib/query/TargetInfo.h"

namespace mirls {

struct Signature {
  struct Parameter {
    /// The byte range of the parameter in Label. Each parameter's text is
    /// unique.
    uint32_t Begin = 0, End = 0;
    std::string Documentation;
  };

  /// For example `def0:gpr64 = ADDXri use1:gpr64sp, imm2, imm3`. The numbers
  /// are LLVM's operand indices. In a checkout, each operand ends with its
  /// name: `use1:gpr64sp:$Rn`.
  std::string Label;
  /// The explicit operands, then `...` if the opcode is variadic, then the
  /// implicit operands.
  std::vector<Parameter> Parameters;
  /// The mnemonic, size and properties: "prints as add; 4 bytes; isAdd,
  /// isReMaterializable".
  std::string Summary;
  /// An index into Parameters; std::nullopt if the cursor is past the last
  /// operand.
  std::optional<uint32_t> ActiveParameter;
};

Signature createSignature(const OpcodeDescription &Opcode);

/// Returns the short name of the role of \p Operand, such as `def`, `use`,
/// `imm` or `pred`.
StringRef getOperandRole(const OperandDescription &Operand);
/// Returns the register class of \p Operand or its generic type index, such as
/// `type0`; empty if it has neither.
std::string formatOperandConstraint(const OperandDescription &Operand);
/// Returns the implicit operands that the MIR parser requires for \p Opcode,
/// such as `implicit-def $nzcv` and `implicit $sp`.
std::vector<std::string>
formatImplicitOperands(const OpcodeDescription &Opcode);

/// Returns the instruction that contains \p Cursor or that text inserted at \p
/// Cursor would extend, or null.
const Instruction *findInstructionAtCursor(const Document &Function,
                                           const char *Cursor);

/// Returns the index of the explicit operand at \p Cursor, even if that operand
/// has not been typed yet. Returns std::nullopt on the opcode, in an implicit
/// operand, or after the operand list.
std::optional<uint32_t> findOperandNumberAt(const Instruction &I,
                                            const OpcodeDescription &Opcode,
                                            const char *Cursor);

std::optional<Signature> computeSignatureHelp(const SourceFile &File,
                                              Position Pos,
                                              const AnalysisContext &Ctx);

} // namespace mirls
