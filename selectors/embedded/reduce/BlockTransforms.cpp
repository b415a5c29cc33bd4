// Removes blocks and edges.

#include "selectors/embedded/reduce/Transforms.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SimplifyCFGOptions.h"

using namespace llvm;

namespace mirls::irtransform {

static void appendReturn(BasicBlock &Block) {
  Type *ReturnType = Block.getParent()->getReturnType();
  IRBuilder<>(&Block).CreateRet(
      ReturnType->isVoidTy() ? nullptr : PoisonValue::get(ReturnType));
}

void emptyBody(Function &F, TargetSelector &Selector) {
  if (F.getInstructionCount() == 1 || !Selector.selectNext())
    return;
  changeToUnreachable(&F.getEntryBlock().front());
  EliminateUnreachableBlocks(F);
}

void flattenBlocks(Function &F, TargetSelector &Selector) {
  if (F.size() == 1 || !Selector.selectNext())
    return;
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  EliminateUnreachableBlocks(F);

  // In reverse post-order, each definition precedes the uses that it dominates.
  const SmallVector<BasicBlock *> Blocks =
      to_vector(ReversePostOrderTraversal<Function *>(&F));
  SmallVector<Instruction *> Erased;
  Instruction *Return = nullptr;
  for (BasicBlock *Block : Blocks) {
    for (PHINode &Phi : Block->phis())
      Erased.push_back(&Phi);
    if (!Return && isa<ReturnInst>(Block->getTerminator()))
      Return = Block->getTerminator();
    else
      Erased.push_back(Block->getTerminator());
  }
  replaceWithArguments(F, Erased, /*StoresOperands=*/true);

  BasicBlock &Entry = *Blocks.front();
  for (BasicBlock *Block : drop_begin(Blocks)) {
    Entry.splice(Entry.end(), Block);
    Block->eraseFromParent();
  }
  if (Return)
    Return->moveBefore(Entry, Entry.end());
  else
    appendReturn(Entry);
}

/// Replaces the selected terminators that have at least \p MinSuccessorCount
/// successors with a branch to the result of \p ChooseSuccessor, or with a
/// return if that is null.
static void
replaceTerminators(Function &F, TargetSelector &Selector,
                   unsigned MinSuccessorCount,
                   function_ref<BasicBlock *(Instruction &)> ChooseSuccessor) {
  bool HasChanged = false;
  for (BasicBlock &Block : F) {
    Instruction *Terminator = Block.getTerminator();
    if (Terminator->getNumSuccessors() < MinSuccessorCount ||
        Terminator->isEHPad() || !Selector.selectNext())
      continue;
    HasChanged = true;
    if (auto *Invoke = dyn_cast<InvokeInst>(Terminator)) {
      changeToCall(Invoke);
      Terminator = Block.getTerminator();
    }
    BasicBlock *KeptSuccessor = ChooseSuccessor(*Terminator);
    SmallVector<BasicBlock *> RemovedEdges(successors(Terminator));
    if (KeptSuccessor)
      RemovedEdges.erase(find(RemovedEdges, KeptSuccessor));
    for (BasicBlock *Successor : RemovedEdges)
      Successor->removePredecessor(&Block, /*KeepOneInputPHIs=*/true);
    if (!Terminator->use_empty())
      Terminator->replaceAllUsesWith(PoisonValue::get(Terminator->getType()));
    Terminator->eraseFromParent();
    if (KeptSuccessor)
      IRBuilder<>(&Block).CreateBr(KeptSuccessor);
    else
      appendReturn(Block);
  }
  if (!HasChanged)
    return;
  EliminateUnreachableBlocks(F);
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
}

void returnEarly(Function &F, TargetSelector &Selector) {
  replaceTerminators(F, Selector, 1,
                     [](Instruction &) -> BasicBlock * { return nullptr; });
}

void keepFirstSuccessors(Function &F, TargetSelector &Selector) {
  replaceTerminators(F, Selector, 2, [](Instruction &Terminator) {
    return Terminator.getSuccessor(0);
  });
}

void keepLastSuccessors(Function &F, TargetSelector &Selector) {
  replaceTerminators(F, Selector, 2, [](Instruction &Terminator) {
    return Terminator.getSuccessor(Terminator.getNumSuccessors() - 1);
  });
}

void simplifyBlocks(Function &F, TargetSelector &Selector) {
  if (F.size() == 1)
    return;
  SmallVector<WeakVH> Blocks;
  for (BasicBlock &Block : F)
    if (Selector.selectNext())
      Blocks.push_back(&Block);
  if (Blocks.empty())
    return;
  const TargetTransformInfo CostModel(F.getDataLayout());
  for (const WeakVH &Block : Blocks)
    if (Block)
      simplifyCFG(cast<BasicBlock>(Block), CostModel);
}

} // namespace mirls::irtransform
