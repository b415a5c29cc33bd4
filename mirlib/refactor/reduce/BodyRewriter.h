// Erases instructions and merges blocks of a machine function, and repairs the
// register definitions and live-ins that this invalidates.
#pragma once

#include "mirlib/source/SourceFile.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

/// The target's classification of the opcodes that a file uses.
struct TerminatorOpcodes {
  llvm::StringSet<> Terminators, Returns;

  bool isTerminator(const Instruction &I) const;
  bool isReturn(const Instruction &I) const {
    return Returns.contains(I.Opcode);
  }
};

struct BodyChange {
  explicit BodyChange(const Body &Code)
      : ErasedInstrs(Code.Instructions.size()),
        MergedBlocks(Code.Blocks.size()) {}

  llvm::BitVector ErasedInstrs;
  /// The blocks to append to the preceding block, whose terminators are erased.
  llvm::BitVector MergedBlocks;
  /// Whether the return reads the virtual registers that lose their last use,
  /// so that their definitions are not dead. Applies if one block remains.
  bool KeepsOperandsLive = true;
  /// Whether any physical register that is read without a definition becomes a
  /// live-in, as an erased instruction may have defined an alias. Otherwise it
  /// must have been defined by name, which preserves an undefined read.
  bool AssumesAliasedDefs = true;
};

/// Returns the edit that replaces the body of \p Function.
TextEdit rewriteBody(const Section &Function, BodyChange Change,
                     const TerminatorOpcodes &Opcodes);

/// Returns \p I with \p Arguments after its opcode.
std::string formatWithArguments(const Instruction &I,
                                ArrayRef<std::string> Arguments);

} // namespace mirls
