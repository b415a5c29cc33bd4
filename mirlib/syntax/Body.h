// The syntax tree of a machine function's body. Every StringRef is a slice of
// the parsed text, and is empty if the element is absent.
#pragma once

#include "mirlib/syntax/Lexer.h"
#include <vector>

namespace mirls {

/// One operand: `killed %1.sub_32:gpr64(s64)`, `12`, `target-flags(x) @g + 4`.
struct Operand {
  enum Flag : uint16_t {
    Def = 1 << 0, // Precedes `=`, or has `def` or `implicit-def`.
    Implicit = 1 << 1,
    Dead = 1 << 2,
    Killed = 1 << 3,
    Undef = 1 << 4,
    Internal = 1 << 5,
    EarlyClobber = 1 << 6,
    DebugUse = 1 << 7,
    Renamable = 1 << 8,
  };

  /// A compact slice of Text. A large file has millions of operands.
  struct Subrange {
    uint16_t Offset = 0;
    uint16_t Size = 0;
  };

  StringRef Text;
  Subrange RegisterRange, SubRegisterRange, ClassRange, TypeRange;
  uint16_t Flags = 0;
  /// The kind of the first token after the flags. `_` is a PhysicalRegister.
  TokenKind Kind = TokenKind::Unknown;

  bool hasFlag(Flag F) const { return Flags & F; }
  bool isDef() const { return hasFlag(Def); }
  bool isVirtual() const { return Kind == TokenKind::VirtualRegister; }
  bool isPhysical() const { return Kind == TokenKind::PhysicalRegister; }
  bool isRegister() const { return isVirtual() || isPhysical(); }

  /// Returns the register with its sigil: `%1`, `$x0`.
  StringRef getReg() const { return getSlice(RegisterRange); }
  StringRef getSubReg() const { return getSlice(SubRegisterRange); }
  /// Returns the register class or bank after the colon, or `_`.
  StringRef getRegClass() const { return getSlice(ClassRange); }
  /// Returns the type without its parentheses: `s64`, `<4 x s32>`.
  StringRef getType() const { return getSlice(TypeRange); }

private:
  StringRef getSlice(Subrange P) const { return Text.substr(P.Offset, P.Size); }
};

struct Instruction {
  /// The source text, excluding trailing comments and bundle braces.
  StringRef Text;
  /// The instruction flags, such as `frame-setup nsw`.
  StringRef Flags;
  StringRef Opcode;
  /// The trailing attributes, such as `debug-instr-number 1, debug-location
  /// !5`.
  StringRef Attributes;
  /// The text after `::`.
  StringRef MemoryOperands;
  /// The operands in source order: those before `=`, then those after the
  /// opcode.
  ArrayRef<Operand> Operands;
  uint32_t NumLeadingDefs = 0;
  /// An index into Body::Blocks.
  uint32_t BlockIndex = 0;
  bool IsInsideBundle = false;

  ArrayRef<Operand> getLeadingDefs() const {
    return Operands.take_front(NumLeadingDefs);
  }
  ArrayRef<Operand> getArguments() const {
    return Operands.drop_front(NumLeadingDefs);
  }
  /// Returns the attribute `debug-location !5`, or an empty string if it is
  /// absent.
  StringRef getDebugLocation() const {
    return Attributes.substr(Attributes.find("debug-location"));
  }
  /// Returns the opcode and its arguments, without register flags.
  std::string formatOperation() const;
  bool isGeneric() const { return Opcode.starts_with("G_"); }
  bool isDebug() const { return Opcode.starts_with("DBG_"); }

  /// Returns the operand at \p Index in LLVM's order, or null if the text omits
  /// it. LLVM places implicit register operands after the other operands.
  const Operand *getLLVMOperand(unsigned Index) const;
};

struct Block {
  /// The text from the label to the end of the last non-comment line.
  StringRef Text;
  /// The label, such as `bb.1.exit`. It is empty for instructions that precede
  /// the first label.
  StringRef Label;
  /// The label with its attributes and colon.
  StringRef Header;
  /// The whole `successors: ...` and `liveins: ...` lines.
  SmallVector<StringRef, 1> Successors, LiveIns;
  ArrayRef<Instruction> Instructions;

  /// Returns the digits of the block number in Label.
  StringRef getNumber() const;
};

/// Body is move-only because its ArrayRefs point into its own vectors.
struct Body {
  std::vector<Block> Blocks;
  std::vector<Instruction> Instructions;
  std::vector<Operand> Operands;
  /// `;` comments, `/* */` comments, and lines that start with `#`.
  std::vector<Token> Comments;

  Body() = default;
  Body(Body &&) = default;
  Body &operator=(Body &&) = default;

  uint32_t getInstructionIndex(const Instruction &I) const {
    return &I - Instructions.data();
  }
};

/// Returns the position in a line at which its MIR starts.
using LineStartFinder = llvm::function_ref<const char *(StringRef Line)>;

/// Parses \p Text with error recovery and never fails. LLVM reports the errors.
Body parseBody(StringRef Text, LineStartFinder FindLineStart = nullptr);

/// Returns the Operand::Flag bits for the register flag \p Word, or 0 if it is
/// not a flag.
uint16_t parseRegisterFlag(StringRef Word);

/// Returns the instruction flags that LLVM 22 accepts before an opcode.
ArrayRef<llvm::StringLiteral> getInstructionFlags();

} // namespace mirls
