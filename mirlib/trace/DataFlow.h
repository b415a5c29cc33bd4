// Def-use edges for IR and MIR. They only guide attribution, so they are
// approximate: each use is linked to the nearest preceding def.
#pragma once

#include "mirlib/source/FunctionHandle.h"
#include "llvm/ADT/DenseMap.h"

namespace mirls {

inline constexpr uint32_t NoNode = UINT32_MAX;

/// Whether \p Register is a virtual register or an IR value, rather than a
/// physical register.
inline bool isVirtualRegister(StringRef Register) {
  return Register.starts_with("%");
}

class DataFlow {
public:
  struct Node {
    StringRef Text, Opcode;
    /// Null for an IR instruction.
    const Instruction *Instr = nullptr;
    /// Whether the instruction has a def before `=`.
    bool HasResult = false;
    SmallVector<StringRef, 2> Defs, Uses;
    /// Producers are in operand order, and Users are in function order.
    SmallVector<uint32_t, 2> Producers, Users;

    uint32_t getBlockIndex() const { return Instr ? Instr->BlockIndex : 0; }
    bool isDebug() const { return Instr && Instr->isDebug(); }
    bool accessesMemory() const {
      return Instr && !Instr->MemoryOperands.empty();
    }
    bool definesRegister(StringRef Register) const {
      return llvm::is_contained(Defs, Register);
    }
    bool readsRegister(StringRef Register) const {
      return llvm::is_contained(Uses, Register);
    }
    /// Returns the text of the first operand of \p Kind, or an empty string.
    StringRef findOperand(TokenKind Kind) const;
  };

  explicit DataFlow(const Body &Code);
  /// \p Instructions are those of \p Definition, starting with its `define`.
  DataFlow(const IREntity &Definition, ArrayRef<StringRef> Instructions);

  uint32_t size() const { return Nodes.size(); }
  const Node &operator[](uint32_t Index) const { return Nodes[Index]; }
  /// Returns the only node that defines \p VirtualRegister, or else NoNode.
  uint32_t getUniqueDef(StringRef VirtualRegister) const {
    return UniqueDefs.lookup_or(VirtualRegister, NoNode);
  }
  bool isLastInBlock(uint32_t Index) const {
    return Index + 1 == size() ||
           Nodes[Index + 1].getBlockIndex() != Nodes[Index].getBlockIndex();
  }

private:
  void linkDefsAndUses();

  std::vector<Node> Nodes;
  llvm::DenseMap<StringRef, uint32_t> UniqueDefs;
};

} // namespace mirls
