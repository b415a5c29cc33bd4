// Removes instructions, operands and arguments. An erased value becomes an
// argument and not a constant, which the code generator would fold.

#include "selectors/embedded/reduce/Transforms.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mirls::irtransform {

/// Moves the body of \p F to a function that takes \p KeptArguments followed by
/// \p AddedTypes, and erases \p F.
static Function &changeSignature(Function &F, Type *ReturnType,
                                 ArrayRef<Argument *> KeptArguments,
                                 ArrayRef<Type *> AddedTypes = {}) {
  const AttributeList OldAttributes = F.getAttributes();
  const bool KeepsReturnType = ReturnType == F.getReturnType();
  SmallVector<Type *> Types;
  SmallVector<AttributeSet> ArgumentAttributes;
  for (const Argument *Arg : KeptArguments) {
    Types.push_back(Arg->getType());
    AttributeSet Attributes = OldAttributes.getParamAttrs(Arg->getArgNo());
    if (!KeepsReturnType)
      Attributes =
          Attributes.removeAttribute(F.getContext(), Attribute::Returned);
    ArgumentAttributes.push_back(Attributes);
  }
  append_range(Types, AddedTypes);

  Function &NewF =
      *Function::Create(FunctionType::get(ReturnType, Types, F.isVarArg()),
                        F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), &NewF);
  NewF.copyAttributesFrom(&F);
  NewF.setAttributes(AttributeList::get(
      F.getContext(), OldAttributes.getFnAttrs(),
      KeepsReturnType ? OldAttributes.getRetAttrs() : AttributeSet(),
      ArgumentAttributes));
  NewF.setComdat(F.getComdat());
  NewF.copyMetadata(&F, 0);
  NewF.takeName(&F);
  NewF.splice(NewF.begin(), &F);
  for (auto [OldArg, NewArg] : zip(KeptArguments, NewF.args())) {
    OldArg->replaceAllUsesWith(&NewArg);
    NewArg.takeName(OldArg);
  }
  F.replaceAllUsesWith(&NewF);
  F.eraseFromParent();
  return NewF;
}

static SmallVector<Argument *> getArguments(Function &F) {
  return to_vector(make_pointer_range(F.args()));
}

static Function &appendArguments(Function &F, ArrayRef<Type *> Types) {
  return Types.empty()
             ? F
             : changeSignature(F, F.getReturnType(), getArguments(F), Types);
}

/// Makes \p F return \p ReturnType: poison, unless that is void.
static Function &changeReturnType(Function &F, Type *ReturnType) {
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
      IRBuilder<>(Return).CreateRet(
          ReturnType->isVoidTy() ? nullptr : PoisonValue::get(ReturnType));
      Return->eraseFromParent();
    }
  return changeSignature(F, ReturnType, getArguments(F));
}

void eraseUnusedArguments(Function &F, TargetSelector &Selector) {
  SmallVector<Argument *> KeptArguments = getArguments(F);
  SmallPtrSet<Argument *, 8> ErasedArguments;
  for (Argument *Arg : KeptArguments)
    if (Arg->use_empty() && Selector.selectNext())
      ErasedArguments.insert(Arg);
  if (ErasedArguments.empty())
    return;
  erase_if(KeptArguments,
           [&](Argument *Arg) { return ErasedArguments.contains(Arg); });
  changeSignature(F, F.getReturnType(), KeptArguments);
}

void eraseReturnType(Function &F, TargetSelector &Selector) {
  if (!F.getReturnType()->isVoidTy() && Selector.selectNext())
    changeReturnType(F, Type::getVoidTy(F.getContext()));
}

void replaceGlobalOperands(Function &F, TargetSelector &Selector) {
  SmallVector<Use *> Uses;
  SmallVector<Type *> Types;
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands())
      if (isa<GlobalValue, ConstantExpr>(Operand) && !I.isEHPad() &&
          !(isa<CallBase>(I) && cast<CallBase>(I).isCallee(&Operand)) &&
          Selector.selectNext()) {
        Uses.push_back(&Operand);
        Types.push_back(Operand->getType());
      }
  const size_t OldCount = F.arg_size();
  for (auto [Operand, Arg] :
       zip(Uses, drop_begin(appendArguments(F, Types).args(), OldCount)))
    Operand->set(&Arg);
}

/// Whether \p V has the form of the stores that replaceWithArguments() adds.
static bool isSinkStore(const Value *V) {
  const auto *Store = dyn_cast<StoreInst>(V);
  return Store && Store->isVolatile() &&
         isa<Argument>(Store->getPointerOperand());
}

Function &replaceWithArguments(Function &F, ArrayRef<Instruction *> Instrs,
                               bool StoresOperands) {
  SetVector<Instruction *> Erased(Instrs.begin(), Instrs.end());
  for (Instruction *I : Instrs)
    for (User *U : I->users())
      // A lifetime marker's operand must be an alloca.
      if ((StoresOperands && isSinkStore(U)) || isa<LifetimeIntrinsic>(U))
        Erased.insert(cast<Instruction>(U));
  auto HasRemainingUse = [&](Instruction *I) {
    return any_of(I->users(), [&](User *U) {
      return !Erased.contains(cast<Instruction>(U));
    });
  };

  SmallVector<Instruction *> UsedValues;
  SmallVector<Type *> Types;
  SetVector<Instruction *> StoredValues;
  for (Instruction *I : Erased) {
    if (HasRemainingUse(I)) {
      UsedValues.push_back(I);
      Types.push_back(I->getType());
    }
    if (StoresOperands && !isSinkStore(I))
      for (Value *Operand : I->operands())
        if (auto *Def = dyn_cast<Instruction>(Operand);
            Def && !Erased.contains(Def) && !HasRemainingUse(Def) &&
            !Def->mayHaveSideEffects() && Def->getType()->isSized() &&
            Def->getInsertionPointAfterDef())
          StoredValues.insert(Def);
  }
  if (!StoredValues.empty())
    Types.push_back(PointerType::getUnqual(F.getContext()));

  const size_t OldCount = F.arg_size();
  Function &NewF = appendArguments(F, Types);
  for (auto [I, Arg] : zip(UsedValues, drop_begin(NewF.args(), OldCount))) {
    I->replaceAllUsesWith(&Arg);
    Arg.takeName(I);
  }
  for (Instruction *Def : StoredValues)
    new StoreInst(Def, NewF.getArg(NewF.arg_size() - 1), /*isVolatile=*/true,
                  *Def->getInsertionPointAfterDef());
  for (Instruction *I : Erased)
    I->dropAllReferences();
  for (Instruction *I : Erased)
    I->eraseFromParent();
  return NewF;
}

/// A token cannot be an argument.
static bool isErasable(const Instruction &I) {
  return !I.isTerminator() && !I.isEHPad() &&
         (!I.getType()->isTokenTy() || I.use_empty());
}

static SmallVector<Instruction *> selectErasable(Function &F,
                                                 TargetSelector &Selector) {
  SmallVector<Instruction *> Instrs;
  for (Instruction &I : instructions(F))
    if (isErasable(I) && Selector.selectNext())
      Instrs.push_back(&I);
  return Instrs;
}

void eraseInstructions(Function &F, TargetSelector &Selector) {
  replaceWithArguments(F, selectErasable(F, Selector),
                       /*StoresOperands=*/false);
}

void extractInstructions(Function &F, TargetSelector &Selector) {
  replaceWithArguments(F, selectErasable(F, Selector), /*StoresOperands=*/true);
}

static void extractUnselected(Function &F, TargetSelector &Selector,
                              bool KeepsOperands) {
  SetVector<Instruction *> Kept;
  for (Instruction &I : instructions(F))
    if (Selector.selectNext())
      Kept.insert(&I);
  if (Kept.empty())
    return;
  for (size_t Index = 0; KeepsOperands && Index < Kept.size(); ++Index)
    for (Value *Operand : Kept[Index]->operands())
      if (auto *Def = dyn_cast<Instruction>(Operand))
        Kept.insert(Def);
  SmallVector<Instruction *> Erased;
  for (Instruction &I : instructions(F))
    if (isErasable(I) && !Kept.contains(&I))
      Erased.push_back(&I);
  replaceWithArguments(F, Erased, /*StoresOperands=*/true);
}

void keepInstructions(Function &F, TargetSelector &Selector) {
  extractUnselected(F, Selector, /*KeepsOperands=*/false);
}

void keepSlice(Function &F, TargetSelector &Selector) {
  extractUnselected(F, Selector, /*KeepsOperands=*/true);
}

void forwardOperands(Function &F, TargetSelector &Selector) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isErasable(I) || isa<PHINode>(I) || I.use_empty())
      continue;
    Value *Replacement = nullptr;
    for (Value *Operand : I.operands())
      if (Operand->getType() == I.getType() && Operand != &I &&
          isa<Instruction>(Operand) && Selector.selectNext())
        Replacement = Operand;
    if (Replacement) {
      I.replaceAllUsesWith(Replacement);
      I.eraseFromParent();
    }
  }
}

void returnValue(Function &F, TargetSelector &Selector) {
  Instruction *Returned = nullptr;
  for (BasicBlock &Block : F)
    if (isa<ReturnInst, UnreachableInst>(Block.getTerminator()))
      for (Instruction &I : Block)
        if (I.getType()->isSized() && !I.getNextNode()->isTerminator() &&
            !isa<PHINode>(I.getNextNode()) && Selector.selectNext())
          Returned = &I;
  if (!Returned)
    return;
  changeReturnType(F, Returned->getType());
  BasicBlock &Block = *Returned->getParent();
  while (&Block.back() != Returned)
    Block.back().eraseFromParent();
  ReturnInst::Create(Block.getContext(), Returned, &Block);
}

} // namespace mirls::irtransform
