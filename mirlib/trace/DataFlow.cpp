#include "mirlib/trace/DataFlow.h"

namespace mirls {

StringRef DataFlow::Node::findOperand(TokenKind Kind) const {
  if (Instr)
    for (const Operand &Op : Instr->Operands)
      if (Op.Kind == Kind)
        return Op.Text;
  return {};
}

DataFlow::DataFlow(const Body &Code) {
  Nodes.reserve(Code.Instructions.size());
  for (const Instruction &I : Code.Instructions) {
    Node &NewNode =
        Nodes.emplace_back(Node{I.Text, I.Opcode, &I, I.NumLeadingDefs > 0});
    for (const Operand &Op : I.Operands)
      if (Op.isRegister() && Op.getReg() != "$noreg")
        (Op.isDef() ? NewNode.Defs : NewNode.Uses).push_back(Op.getReg());
  }
  linkDefsAndUses();
}

DataFlow::DataFlow(const IREntity &Definition,
                   ArrayRef<StringRef> Instructions) {
  ArrayRef<StringRef> Names = Definition.Names;
  for (StringRef Text : Instructions) {
    const StringRef ResultName = getIRResultName(Text);
    Node &NewNode = Nodes.emplace_back(
        Node{Text, getIROpcode(Text), nullptr, !ResultName.empty()});
    for (; !Names.empty() && Names.front().begin() < Text.end();
         Names = Names.drop_front()) {
      const StringRef Name = Names.front();
      const bool IsDef = Nodes.size() == 1 || Name.data() == ResultName.data();
      if (containsSlice(Text, Name) && isVirtualRegister(Name))
        (IsDef ? NewNode.Defs : NewNode.Uses).push_back(Name);
    }
  }
  linkDefsAndUses();
}

void DataFlow::linkDefsAndUses() {
  // A use that precedes every def, as in a PHI, is linked to the first def.
  llvm::DenseMap<StringRef, uint32_t> ReachingDefs;
  for (uint32_t I = 0; I < size(); ++I)
    for (StringRef Register :
         llvm::make_filter_range(Nodes[I].Defs, isVirtualRegister)) {
      const uint32_t FirstDef =
          ReachingDefs.try_emplace(Register, I).first->second;
      UniqueDefs[Register] = FirstDef == I ? I : NoNode;
    }

  for (uint32_t I = 0; I < size(); ++I) {
    Node &User = Nodes[I];
    for (StringRef Register : User.Uses) {
      const uint32_t Producer = ReachingDefs.lookup_or(Register, NoNode);
      if (Producer == NoNode || Producer == I)
        continue;
      User.Producers.push_back(Producer);
      SmallVector<uint32_t, 2> &Users = Nodes[Producer].Users;
      if (!User.isDebug() && (Users.empty() || Users.back() != I))
        Users.push_back(I);
    }
    if (!User.Instr)
      continue;
    for (const Operand &Op : User.Instr->Operands) {
      if (!Op.isDef() || !Op.isRegister())
        continue;
      if (Op.isPhysical() && Op.hasFlag(Operand::Dead))
        ReachingDefs.erase(Op.getReg());
      else
        ReachingDefs[Op.getReg()] = I;
    }
  }
}

} // namespace mirls
