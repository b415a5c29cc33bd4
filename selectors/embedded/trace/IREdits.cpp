#include "selectors/embedded/trace/IREdits.h"
#include "mirlib/syntax/Lexer.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace mirls {

static void sanitizeName(Value &V) {
  if (all_of(V.getName(), isIdentifierChar))
    return;
  std::string Name = V.getName().str();
  std::ranges::replace_if(Name, std::not_fn(isIdentifierChar), '_');
  V.setName(Name);
}

void sanitizeLocalNames(Function &F) {
  for (BasicBlock &BB : F) {
    sanitizeName(BB);
    for (llvm::Instruction &I : BB)
      if (isa<AllocaInst>(I))
        sanitizeName(I);
  }
}

static bool canOmit(const llvm::Instruction &I) {
  return !I.isTerminator() && !I.isEHPad() && !isa<PHINode, AllocaInst>(I) &&
         !I.getType()->isTokenTy();
}

static void omitInstruction(llvm::Instruction &I) {
  IRBuilder<> Builder(&I);
  Value *Address = ConstantPointerNull::get(Builder.getPtrTy());
  for (Value *OperandValue : I.operands())
    if (isa<llvm::Instruction>(OperandValue) &&
        OperandValue->getType()->isSized() && !OperandValue->isSwiftError())
      Builder.CreateStore(OperandValue, Address, /*isVolatile=*/true);
  // A load of any other type could fail to compile in the same way as \p I.
  Type *ResultType = I.getType();
  if (ResultType->isIntOrPtrTy())
    I.replaceAllUsesWith(
        Builder.CreateLoad(ResultType, Address, /*isVolatile=*/true));
  else if (!ResultType->isVoidTy())
    I.replaceAllUsesWith(PoisonValue::get(ResultType));
  I.eraseFromParent();
}

void omitInstructionsAfter(Function &F, uint32_t KeptCount) {
  SmallVector<llvm::Instruction *> OmittedInstrs;
  uint32_t InstrCount = 0;
  for (llvm::Instruction &I : instructions(F))
    if (++InstrCount > KeptCount && canOmit(I))
      OmittedInstrs.push_back(&I);
  for (llvm::Instruction *I : OmittedInstrs)
    omitInstruction(*I);
}

} // namespace mirls
