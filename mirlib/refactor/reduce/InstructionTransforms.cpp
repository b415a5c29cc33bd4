#include "mirlib/refactor/EraseEdits.h"
#include "mirlib/refactor/reduce/MIRTransforms.h"
#include "llvm/ADT/SetVector.h"

namespace mirls::mirtransform {

static void applyBodyChange(const MIRTransformState &State, BodyChange Change) {
  if (Change.ErasedInstrs.any() || Change.MergedBlocks.any())
    State.Edits.push_back(
        rewriteBody(State.Function, std::move(Change), State.Opcodes));
}

/// Erases the selected instructions among those that \p IsTarget accepts.
static void eraseSelectedInstructions(
    const MIRTransformState &State, bool KeepsOperandsLive,
    llvm::function_ref<bool(const Instruction &)> IsTarget) {
  const Body &Code = State.Function->getBody();
  BodyChange Change(Code);
  Change.KeepsOperandsLive = Change.AssumesAliasedDefs = KeepsOperandsLive;
  for (auto [Index, I] : llvm::enumerate(Code.Instructions))
    Change.ErasedInstrs[Index] = IsTarget(I) && State.Selector.selectNext();
  applyBodyChange(State, std::move(Change));
}

void eraseInstructions(const MIRTransformState &State) {
  // A function that ends without a return passes the verifier, but no pass has
  // to expect it.
  eraseSelectedInstructions(
      State, /*KeepsOperandsLive=*/false,
      [&](const Instruction &I) { return !State.Opcodes.isReturn(I); });
}

void extractInstructions(const MIRTransformState &State) {
  eraseSelectedInstructions(
      State, /*KeepsOperandsLive=*/true,
      [&](const Instruction &I) { return !State.Opcodes.isTerminator(I); });
}

void eraseDebugInstructions(const MIRTransformState &State) {
  eraseSelectedInstructions(State, /*KeepsOperandsLive=*/false,
                            std::mem_fn(&Instruction::isDebug));
}

/// Adds the instructions that define the operands of \p Kept, transitively. For
/// a physical register, only the same name in the same block is followed.
static void addBackwardSlice(const Document &Function,
                             llvm::SetVector<uint32_t> &Kept) {
  const DocumentIndex &Index = Function.getIndex();
  const ArrayRef<Instruction> Instrs = Function.getBody().Instructions;
  for (size_t Next = 0; Next < Kept.size(); ++Next) {
    const uint32_t User = Kept[Next];
    for (const Occurrence &Use : Index.getOccurrencesIn(Instrs[User].Text)) {
      const Symbol &Register = Index.getSymbol(Use);
      const bool IsVirtual = Register.Kind == SymbolKind::VirtualRegister;
      if (Use.isDef() ||
          (!IsVirtual && Register.Kind != SymbolKind::PhysicalRegister))
        continue;
      for (const Occurrence *Def : llvm::reverse(Register.Occurrences)) {
        if (!Def->isDef() || !Def->isInInstruction())
          continue;
        if (IsVirtual) {
          Kept.insert(Def->InstrIndex);
        } else if (Def->InstrIndex < User) {
          if (Instrs[Def->InstrIndex].BlockIndex == Instrs[User].BlockIndex)
            Kept.insert(Def->InstrIndex);
          break;
        }
      }
    }
  }
}

static void extractUnselected(const MIRTransformState &State,
                              bool KeepsOperands) {
  const Body &Code = State.Function->getBody();
  llvm::SetVector<uint32_t> Kept;
  for (uint32_t Index = 0; Index < Code.Instructions.size(); ++Index)
    if (State.Selector.selectNext())
      Kept.insert(Index);
  if (KeepsOperands)
    addBackwardSlice(*State.Function.Doc, Kept);
  BodyChange Change(Code);
  for (auto [Index, I] : llvm::enumerate(Code.Instructions))
    Change.ErasedInstrs[Index] =
        !Kept.contains(Index) && !State.Opcodes.isTerminator(I);
  // One block lets the return keep the results live.
  if (Code.Blocks.size() > 1)
    Change.MergedBlocks.set(1, Code.Blocks.size());
  applyBodyChange(State, std::move(Change));
}

void keepInstructions(const MIRTransformState &State) {
  extractUnselected(State, /*KeepsOperands=*/false);
}

void keepSlice(const MIRTransformState &State) {
  extractUnselected(State, /*KeepsOperands=*/true);
}

void mergeBlocks(const MIRTransformState &State) {
  BodyChange Change(State.Function->getBody());
  for (size_t Index = 1; Index < Change.MergedBlocks.size(); ++Index)
    Change.MergedBlocks[Index] = State.Selector.selectNext();
  applyBodyChange(State, std::move(Change));
}

void markUsesUndef(const MIRTransformState &State) {
  const Body &Code = State.Function->getBody();
  for (const Instruction &I : Code.Instructions) {
    // The verifier rejects `undef` on a generic register.
    if (I.NumLeadingDefs != 1 || !I.Operands[0].isVirtual() ||
        !I.Operands[0].getType().empty() ||
        llvm::any_of(I.getArguments(), std::mem_fn(&Operand::isVirtual)) ||
        (I.Opcode != "IMPLICIT_DEF" && I.Opcode != "COPY") ||
        !State.Selector.selectNext())
      continue;
    const Operand &Def = I.Operands[0];
    State.Edits.push_back(
        eraseLine(State.Function,
                  getEnclosingLine(State.Function->getText(), I.Text.begin())));
    for (const Operand &Use : Code.Operands) {
      if (Use.isDef() || Use.getReg() != Def.getReg())
        continue;
      std::string Text = Use.hasFlag(Operand::Implicit) ? "implicit " : "";
      Text += "undef " + Use.getReg().str();
      if (!Use.getSubReg().empty())
        Text += "." + Use.getSubReg().str();
      if (!Def.getRegClass().empty())
        Text += ":" + Def.getRegClass().str();
      State.replaceSlice(Use.Text, std::move(Text));
    }
  }
}

} // namespace mirls::mirtransform
