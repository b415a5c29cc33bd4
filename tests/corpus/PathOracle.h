// Decides whether a register's value is needed by searching the paths of a
// function's text. It shares no code with the liveness analysis, which works on
// LLVM's MachineFunction, so that it can judge that analysis.
#pragma once

#include "mirlib/query/TargetInfo.h"
#include <set>

namespace mirls::test {

class PathOracle {
public:
  /// One bit for each part of the register: a register unit of a physical
  /// register, or 16 bits of a virtual register.
  using Parts = uint64_t;

  /// \p Code must have no bundle.
  PathOracle(const Body &Code, const TargetInfo &Target, StringRef Register)
      : Code(Code), Tables(Target.getTables()),
        CFG(Target.computeControlFlow(Code)), Register(Register) {
    const RegisterDescription *Reg = findPhysical(Register);
    if (!Reg)
      return;
    llvm::append_range(Units, Reg->Units);
    for (uint32_t SubReg : Reg->SubRegisters)
      if (Tables.Registers[SubReg].IsArtificial)
        for (uint32_t Unit : Tables.Registers[SubReg].Units)
          llvm::erase(Units, Unit);
  }

  Parts getParts(StringRef Name) const {
    const RegisterDescription *Other = findPhysical(Name);
    if (!Other)
      return Name == Register ? ~Parts() : 0;
    Parts Result = 0;
    for (auto [Bit, Unit] : llvm::enumerate(ArrayRef(Units).take_front(64)))
      Result |= Parts(llvm::is_contained(Other->Units, Unit)) << Bit;
    return Result;
  }

  Parts getParts(const Operand &Op) const {
    const auto *Index = Tables.findSubRegisterIndex(Op.getSubReg());
    if (!Index || !Index->Offset || !Index->Size || *Index->Offset >= 1024)
      return getParts(Op.getReg());
    return getParts(Op.getReg()) &
           llvm::maskTrailingOnes<Parts>(std::clamp(*Index->Size / 16, 1U, 64U))
               << *Index->Offset / 16;
  }

  Parts getOverwrittenParts(const Instruction &I) const {
    Parts Result = 0;
    for (const Operand &Op : I.Operands) {
      if (Op.isDef())
        Result |=
            Op.hasFlag(Operand::Undef) ? getParts(Op.getReg()) : getParts(Op);
      if (const MaskDescription *Mask = Tables.findMask(Op.Text);
          Mask && !Units.empty()) {
        Parts Preserved = 0;
        for (uint32_t Index : Mask->PreservedRegisters)
          Preserved |= getParts("$" + Tables.Registers[Index].Name);
        Result |= ~Preserved;
      }
    }
    return Result;
  }

  /// Whether a path from instruction \p Offset of \p Block reads any of \p
  /// Value before it is overwritten.
  bool isRead(uint32_t Block, size_t Offset, Parts Value) {
    for (const Instruction &I :
         Code.Blocks[Block].Instructions.drop_front(Offset)) {
      if (!I.isDebug() && !I.Opcode.ends_with("PHI"))
        for (const Operand &Op : I.Operands)
          if (readsParts(Op, Value))
            return true;
      Value &= ~getOverwrittenParts(I);
    }
    return Value && llvm::any_of(CFG.getSuccessors(Block), [&](auto &Edge) {
             return isReadByPHI(Block, Edge.TargetBlock, Value) ||
                    (Visited.emplace(Edge.TargetBlock, Value).second &&
                     isRead(Edge.TargetBlock, 0, Value));
           });
  }

  /// Whether a def, or a live-in of the entry block, gives any of \p Value to
  /// instruction \p Offset of \p Block on some path.
  bool isWritten(uint32_t Block, size_t Offset, Parts Value) {
    for (const Instruction &I :
         llvm::reverse(Code.Blocks[Block].Instructions.take_front(Offset))) {
      for (const Operand &Op : I.Operands)
        if (Op.isDef() && (getParts(Op) & Value))
          return true;
      Value &= ~getOverwrittenParts(I);
    }
    if (Block == 0)
      for (StringRef Line : Code.Blocks[0].LiveIns)
        for (const Token &T : tokenize(Line))
          if (getParts(T.Text) & Value)
            return true;
    return llvm::any_of(CFG.getPredecessors(Block), [&](uint32_t Predecessor) {
      return Visited.emplace(Predecessor, Value).second &&
             isWritten(Predecessor, SIZE_MAX, Value);
    });
  }

private:
  const RegisterDescription *findPhysical(StringRef Name) const {
    return Name.consume_front("$") ? Tables.findRegister(Name) : nullptr;
  }

  bool readsParts(const Operand &Op, Parts Value) const {
    return Op.isRegister() && !Op.isDef() && !Op.hasFlag(Operand::Undef) &&
           (getParts(Op) & Value);
  }

  bool isReadByPHI(uint32_t From, uint32_t To, Parts Value) const {
    for (const Instruction &I : Code.Blocks[To].Instructions)
      for (size_t Index = 1;
           I.Opcode.ends_with("PHI") && Index + 1 < I.Operands.size();
           Index += 2)
        if (readsParts(I.Operands[Index], Value) &&
            I.Operands[Index + 1]
                    .Text.substr(strlen("%bb."))
                    .split('.')
                    .first == Code.Blocks[From].getNumber())
          return true;
    return false;
  }

  const Body &Code;
  const TargetTables &Tables;
  const ControlFlow CFG;
  const StringRef Register;
  std::vector<uint32_t> Units;
  std::set<std::pair<uint32_t, Parts>> Visited;
};

} // namespace mirls::test
